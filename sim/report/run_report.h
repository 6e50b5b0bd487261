/* What `fibsim run` says about a comparison. */
#ifndef SIM_REPORT_RUN_REPORT_H
#define SIM_REPORT_RUN_REPORT_H

#include "common/report/report.h"
#include "sim/compare/comparison.h"

/* run_tables.c. The first two are CSV files, and the third is for people. */
Table run_summary_table(const Comparison *comparison);
Table run_differences_table(const Comparison *comparison);
Table run_overview_table(const Comparison *comparison);

/* run_verdict.c: paragraphs, the headline first. */
void run_verdict(const Comparison *comparison, Text *out);

/* run_plots.c, with sweeps.csv for the curves that are not in the summary. */
void run_plots(Report *report, const Comparison *comparison, const Execution *execution);

/* run_schedule_plot.c */
void run_schedule_plot(Report *report, const Comparison *comparison, uint64_t seed);

#endif
