/* Status pages leave out the blips that are most real failures. This is the advice if there are
 * some. */
#ifndef SIM_ADVICE_CAUTION_H
#define SIM_ADVICE_CAUTION_H

#include "sim/advice/outages.h"
#include "sim/advice/problem.h"

/* The blips that are assumed: a failure rate for calls at random moments, or else short outages. */
#define CAUTIOUS_FAILURE_RATE 0.02
enum { BLIP_MEAN_S = 5, BLIPS_AN_OUTAGE = 9 };

typedef struct {
    bool is_called_for; /* there is no failure rate, and under 1% of the outages are below 30 s */
    fibretry_policy policy;
    double other_loss; /* how far the other policy is above it with those blips, as a share */
} Cautious;

/* `problem` is the question as it was posed, with its price. */
bool caution_find(Cautious *cautious, const Question *question, const Problem *problem,
                  const Outages *outages, const fibretry_policy *other);

#endif
