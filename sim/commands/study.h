/* The course that every reporting command takes. */
#ifndef SIM_COMMANDS_STUDY_H
#define SIM_COMMANDS_STUDY_H

#include "common/report/report.h"
#include "sim/commands/request.h"
#include "sim/model/policy.h"

typedef struct {
    const char *title;
    Table main;        /* the CSV that --csv prints */
    Table overview;    /* for people */
    GString *verdict;  /* the finding, in at most three short sentences that could go in an email */
    GString *details;  /* at most three short lines that change what the reader should do */
    GString *method;   /* paragraphs for the report alone: other readings, method and caveats */
    GString *settings; /* code to paste, which comes last, line for line */
    GString *warnings; /* those of them that --csv puts on stderr */
} Findings;

/* Follows the best plot: the table for people, and the details. */
void findings_add_results(const Findings *findings, Report *report);

/* If a policy has a budget or a breaker, appends a line that the figures leave it out. */
void findings_warn_of_traffic(GString *out, const Policy *policies, size_t count);

/* Each line as a note on stderr. */
void findings_note_lines(const GString *lines);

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
