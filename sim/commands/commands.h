/* fibsim's commands. argv[0] is the command's name. */
#ifndef SIM_COMMANDS_COMMANDS_H
#define SIM_COMMANDS_COMMANDS_H

#include "common/cli/options.h"
#include "common/report/table.h"
#include "sim/targets/target.h"

typedef bool Command(int argc, char **argv, Error *error);

Command command_run;
Command command_schedule;
Command command_presets;
Command command_libraries;
Command command_advise;
Command command_check;
Command command_explain;
Command command_export;
Command command_fleet;
Command command_traffic;
Command command_history;

/* Every preset's name, spec, source and note. */
Table presets_table(void);

/* --idempotent and --method, by which `export` and `advise` learn what may be repeated. */
void safety_add_options(CommandLine *line, Safety *safety);

/* Refuses a target, which may be NULL, if it could repeat a call that must not be repeated. */
bool safety_check(const Safety *safety, const Target *target, Error *error);

#endif
