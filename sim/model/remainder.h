/* What is left of an outage when a call meets it at a random moment. */
#ifndef SIM_MODEL_REMAINDER_H
#define SIM_MODEL_REMAINDER_H

#include "sim/model/calls.h"
#include "sim/model/recovery.h"

/*
 * The outages as these calls meet them, blips aside: `whole` itself, unless the calls have an
 * availability. Refuses a tail without a mean. Free `met` with remainder_free, whatever the result.
 */
bool remainder_for(Recovery *met, const Recovery *whole, const Calls *calls, Error *error);
void remainder_free(Recovery *met);

#endif
