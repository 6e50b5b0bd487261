/* --idempotent and --method, by which `export` and `advise` learn what may be repeated. */
#ifndef SIM_COMMANDS_EXPORT_SAFETY_H
#define SIM_COMMANDS_EXPORT_SAFETY_H

#include "common/cli/options.h"
#include "sim/targets/target.h"

void safety_add_options(CommandLine *line, Safety *safety);

/* Refuses a target, which may be NULL, if it could repeat a call that must not be repeated. */
bool safety_check(const Safety *safety, const Target *target, Error *error);

#endif
