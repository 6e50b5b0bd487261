/* What `fibsim run` says about a comparison. */
#ifndef SIM_REPORT_RUN_REPORT_H
#define SIM_REPORT_RUN_REPORT_H

#include "sim/compare/run.h"
#include "sim/report/findings.h"

/* run_tables.c. The first three are CSV files, and the last is for people. */
Table run_summary_table(const Comparison *comparison);
Table run_differences_table(const Comparison *comparison);
Table run_sweeps_table(const Comparison *comparison, const Curves *curves);
Table run_overview_table(const Comparison *comparison);

/* run_verdict.c and run_details.c */
void run_verdict(const Run *run, Text *out);
void run_details(const Run *run, Text *out);

/* run_plots.c: the rest of the page, and the other tables. */
void run_illustrate(const Run *run, const Findings *findings, Report *report);

/* run_schedule_plot.c */
void run_schedule_plot(Report *report, const Comparison *comparison, const Curves *curves);

#endif
