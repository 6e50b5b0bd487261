/* What `fibsim advise` says. */
#ifndef SIM_REPORT_ADVICE_REPORT_H
#define SIM_REPORT_ADVICE_REPORT_H

#include "sim/advice/advice.h"
#include "sim/report/findings.h"

/* advice_tables.c: the CSV, and the table for people. */
Table advice_table(const Advice *advice);
Table advice_overview(const Advice *advice);

/* Its share of the best possible objective, above that; NaN if it has no objective. */
double advice_gap(const Advice *advice, size_t row);

/* advice_verdict.c: paragraphs. The warnings say where the outages given may mislead. */
void advice_verdict(const Advice *advice, Text *out);
void advice_details(const Advice *advice, Text *out);
void advice_warnings(const Advice *advice, Text *out);

/* advice_plots.c, with frontier.csv. */
void advice_plots(const Advice *advice, const Findings *findings, Report *report);

#endif
