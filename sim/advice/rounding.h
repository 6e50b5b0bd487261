/* From a search's results to policies that a person would write. */
#ifndef SIM_ADVICE_ROUNDING_H
#define SIM_ADVICE_ROUNDING_H

#include "sim/advice/tuning.h"

/* The same policy in as few digits as keep its objective. */
Candidate rounding_tidy(const Candidate *tuned, const Objective *objective);

/*
 * Of the policies within 0.5% of the best of the tuned ones: under limits one with the fewest
 * retries, then the simplest family, in the roundest numbers.
 */
Candidate rounding_recommend(const Candidate tuned[TUNED_FAMILIES], const Objective *objective);

#endif
