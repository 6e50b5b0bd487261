/* Commands that a report suggests. Each is one indented line, ready to paste. */
#ifndef SIM_COMMANDS_NEXT_COMMAND_H
#define SIM_COMMANDS_NEXT_COMMAND_H

#include "sim/model/policy.h"

/* Tries this policy on many clients. `inputs` is the user's outages, as quoted options. */
void suggest_fleet(GString *out, const Policy *policy, const char *inputs);

#endif
