/* What `fibsim advise` says. Only the CSV and the warnings come before advice_trace. */
#ifndef SIM_COMMANDS_ADVISE_REPORT_H
#define SIM_COMMANDS_ADVISE_REPORT_H

#include "sim/advice/advice.h"
#include "sim/commands/findings.h"

/* advice_tables.c: the CSV, and the table for people. */
Table advice_table(const Advice *advice);
Table advice_overview(const Advice *advice);

/* advice_verdict.c. The warnings say where the outages given may mislead. */
void advice_verdict(const Advice *advice, GString *out);
void advice_details(const Advice *advice, GString *out);
void advice_warnings(const Advice *advice, GString *out);

/* Ends the details with how to run it: the target's settings, or else a fibretry command. */
void advice_settings(const Advice *advice, Findings *findings);

/* advice_fleet.c: a sentence for the verdict, a paragraph, and the simulation's table. */
void advice_fleet_verdict(const Advice *advice, GString *out);
void advice_fleet_details(const Advice *advice, GString *out);
Table advice_fleet_table(const Advice *advice);

/* advice_plots.c: the rest of the page, with frontier.csv. */
void advice_plots(const Advice *advice, const Findings *findings, Report *report);

#endif
