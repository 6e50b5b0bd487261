/* What is left of an outage when a call meets it at a random moment. */
#ifndef SIM_MODEL_REMAINDER_H
#define SIM_MODEL_REMAINDER_H

#include "sim/model/calls.h"
#include "sim/model/recovery.h"

/*
 * The outages as these calls meet them, blips aside: `whole` itself, unless the calls have an
 * availability, and then it must have a mean.
 */
Recovery remainder_for(const Recovery *whole, const Calls *calls);
void remainder_free(Recovery *met);

#endif
