/* What a command has found. study_conduct() hands it over. */
#ifndef SIM_COMMANDS_FINDINGS_H
#define SIM_COMMANDS_FINDINGS_H

#include "common/report/report.h"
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

#endif
