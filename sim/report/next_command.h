/* Commands that a report suggests. Each is one indented line, ready to paste. */
#ifndef SIM_REPORT_NEXT_COMMAND_H
#define SIM_REPORT_NEXT_COMMAND_H

#include "common/policy.h"

/* Tries this policy on many clients. `inputs` is the user's outages, as quoted options. */
void suggest_fleet(Text *out, const Policy *policy, const char *inputs);

#endif
