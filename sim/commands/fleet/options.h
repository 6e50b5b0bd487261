/* The options that only `fibsim fleet` has. */
#ifndef SIM_COMMANDS_FLEET_OPTIONS_H
#define SIM_COMMANDS_FLEET_OPTIONS_H

#include "common/cli/options.h"
#include "sim/fleet/study.h"

OptionReader option_load; /* double, from "0.8", "80%" or "1.5" */

/* Sets the defaults too. */
void fleet_options_add(CommandLine *line, FleetOptions *options);

/* Refuses what the model has no use for, and fills in its default workers, sizes and runs. */
bool fleet_options_complete(FleetOptions *options, size_t recovery_count, Error *error);

#endif
