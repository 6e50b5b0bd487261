/* fibsim's commands. argv[0] is the command's name. */
#ifndef SIM_COMMANDS_COMMANDS_H
#define SIM_COMMANDS_COMMANDS_H

#include "common/error.h"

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

#endif
