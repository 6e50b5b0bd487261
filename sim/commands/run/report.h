/* What `fibsim run` says about a comparison. */
#ifndef SIM_COMMANDS_RUN_REPORT_H
#define SIM_COMMANDS_RUN_REPORT_H

#include "sim/commands/findings.h"
#include "sim/compare/run.h"

/* run_tables.c. The first three are CSV files, and the last is for people. */
Table run_summary_table(const Comparison *comparison);
Table run_differences_table(const Comparison *comparison);
Table run_sweeps_table(const Comparison *comparison, const Curves *curves);
Table run_overview_table(const Comparison *comparison);

/* run_verdict.c and run_details.c */
void run_verdict(const Run *run, GString *out);
void run_details(const Run *run, GString *out);

/* run_plots.c: the rest of the page, and the other tables. */
void run_illustrate(const Run *run, const Findings *findings, Report *report);

/* run_schedule_plot.c */
void run_schedule_plot(Report *report, const Comparison *comparison, const Curves *curves);

#endif
