/* What a command has found, and the one way in which every command hands that over. */
#ifndef SIM_REPORT_FINDINGS_H
#define SIM_REPORT_FINDINGS_H

#include "common/report/report.h"

typedef struct {
    const char *title;
    Table main;     /* the CSV that --csv prints */
    Table overview; /* for people */
    Text verdict;   /* paragraphs, the headline first */
    Text warnings;  /* those of them that --csv puts on stderr */
} Findings;

/* Saves the main table under this name, and starts the page with the title and the verdict. */
void findings_begin_page(const Findings *findings, Report *report, const char *main_name);

/* Publishes the report, then prints the findings, even if that failed. */
bool findings_publish(const Findings *findings, Report *report, const char *command, Error *error);

void findings_print_csv(const Findings *findings);
void findings_free(Findings *findings);

#endif
