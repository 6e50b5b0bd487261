/* What a command has found, and the one way in which every command hands that over. */
#ifndef SIM_REPORT_FINDINGS_H
#define SIM_REPORT_FINDINGS_H

#include "common/report/report.h"

typedef struct {
    const char *title;
    Table main;     /* the CSV that --csv prints */
    Table overview; /* for people */
    Text verdict;   /* the finding, in at most three short sentences that could go in an email */
    Text details;   /* paragraphs below the results: other readings, next steps and the method */
    Text settings;  /* code to paste, which comes last, line for line */
    Text warnings;  /* those of them that --csv puts on stderr */
} Findings;

/* Saves the main table under this name, and starts the page with the title and the verdict. */
void findings_begin_page(const Findings *findings, Report *report, const char *main_name);

/* Follows the best plot: the table for people, and the details. */
void findings_add_results(const Findings *findings, Report *report);

/* Publishes the report, then prints the findings, even if that failed. */
bool findings_publish(const Findings *findings, Report *report, const char *command, Error *error);

void findings_print(const Findings *findings);
void findings_print_csv(const Findings *findings);

/* Each line as a note on stderr. */
void findings_note_lines(const Text *lines);

void findings_free(Findings *findings);

#endif
