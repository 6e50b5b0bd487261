/* The course that every reporting command takes. */
#ifndef SIM_COMMANDS_STUDY_H
#define SIM_COMMANDS_STUDY_H

#include "sim/commands/findings.h"
#include "sim/commands/request.h"

typedef struct {
    const char *main_name; /* "summary.csv" */

    /* Does the work, and fills in what it found. */
    bool (*find)(void *subject, const Execution *execution, Findings *findings, Error *error);

    /* The rest are not called under --csv. This adds what only people need; it may be NULL. */
    bool (*elaborate)(void *subject, const Execution *execution, Findings *findings, Error *error);

    /* Draws the page from below the verdict: its best plot, findings_add_results(), the others. */
    void (*illustrate)(const void *subject, const Findings *findings, Report *report);
} Study;

/* Opens the folder first, so that a bad one fails before the work. */
bool study_conduct(const Study *study, void *subject, const Request *request, Error *error);

#endif
