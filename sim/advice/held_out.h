/* Cross-validation: repeats the advice without each fold of the histories, and scores it there. */
#ifndef SIM_ADVICE_HELD_OUT_H
#define SIM_ADVICE_HELD_OUT_H

#include "sim/advice/choices.h"
#include "sim/advice/outages.h"

/* Sets each row's objective on unseen outages; NaN if no history is long enough to split. */
bool held_out_score(const Outages *outages, const Problem *problem, const Execution *execution,
                    double objectives[ROW_GIVEN], Error *error);

#endif
