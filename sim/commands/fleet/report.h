/* What `fibsim fleet` says. */
#ifndef SIM_COMMANDS_FLEET_REPORT_H
#define SIM_COMMANDS_FLEET_REPORT_H

#include "sim/commands/labels.h"
#include "sim/commands/study.h"
#include "sim/fleet/judgement.h"

/* tables.c */
Table fleet_table(const Fleet *fleet);
Table fleet_overview(const Fleet *fleet);

/* "10,000 clients and outages up to 1 min" */
Caption fleet_group_name(const FleetCase *fleet_case);

/* verdict.c: fills in the verdict, details, method and warnings. */
void fleet_words(const Fleet *fleet, Findings *findings);

/* plots.c */
void fleet_plot(const Fleet *fleet, Report *report);

#endif
