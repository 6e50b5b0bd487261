/* What `fibsim history` says about a file. */
#ifndef SIM_COMMANDS_HISTORY_REPORT_H
#define SIM_COMMANDS_HISTORY_REPORT_H

#include "sim/commands/study.h"
#include "sim/history/reader.h"
#include "sim/model/fit.h"

typedef struct {
    const char *path;
    const char *inputs; /* the options that read it again, for a suggested command */
    const History *history;
    Fit fits[FIT_FAMILIES];
    size_t fit_count;
} FittedHistory;

/* The steps of a Study, whose subject is a FittedHistory. */
bool history_find(void *subject, const Execution *execution, Findings *findings, Error *error);
void history_illustrate(const void *subject, const Findings *findings, Report *report);

#endif
