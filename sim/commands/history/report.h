/* What `fibsim history` says about a file. */
#ifndef SIM_COMMANDS_HISTORY_REPORT_H
#define SIM_COMMANDS_HISTORY_REPORT_H

#include "sim/commands/findings.h"
#include "sim/history/reader.h"
#include "sim/model/fit.h"

typedef struct {
    const char *path;
    const char *inputs; /* the options that read it again, for a suggested command */
    const History *history;
    Fit fits[FIT_FAMILIES];
    size_t fit_count;
} FittedHistory;

void history_findings(const FittedHistory *fitted, Findings *findings);
void history_illustrate(const FittedHistory *fitted, Report *report);

#endif
