/* What `fibsim advise` says. Only the CSV and the warnings come before advice_trace. */
#ifndef SIM_COMMANDS_ADVISE_REPORT_H
#define SIM_COMMANDS_ADVISE_REPORT_H

#include "sim/advice/advice.h"
#include "sim/commands/study.h"

/* tables.c: the CSV, the terminal's table, and the report's of every row. */
Table advice_table(const Advice *advice);
Table advice_overview(const Advice *advice);
Table advice_scores(const Advice *advice);

/* A share of all requests, as so many a million or, with a rate, a day. */
Label show_lost(const Advice *advice, double share);

/* words.c. The warnings say what was assumed, and where the outages may mislead. */
void advice_warnings(const Advice *advice, GString *out);
void advice_words(const Advice *advice, Findings *findings);

/* plots.c: the rest of the page, with frontier.csv. The subject is the Advice. */
void advice_plots(const void *subject, const Findings *findings, Report *report);

#endif
