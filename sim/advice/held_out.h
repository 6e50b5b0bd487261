/* Cross-validation: fits each policy again without a fold of the histories, and scores it there. */
#ifndef SIM_ADVICE_HELD_OUT_H
#define SIM_ADVICE_HELD_OUT_H

#include "sim/advice/advice.h"

/* Sets each row's `held_out`, if a history is long enough to split. */
void held_out_score(Advice *advice, const Execution *execution);

#endif
