/*
 * A report: CSV tables, plots (plot.h) and one self-contained page, published together.
 * Nothing in between needs checking: the first failure is kept for report_publish.
 */
#ifndef COMMON_REPORT_REPORT_H
#define COMMON_REPORT_REPORT_H

#include "common/report/folder.h"
#include "common/report/table.h"

typedef struct {
    const char *path;
    Folder *folder;
    GString *page;
    Error error;
    Error plot_error; /* the rest of the report is still published */
} Report;

/* Open before the long work, so that a bad folder fails at once. Close it whatever the result. */
bool report_open(Report *report, const char *path, const char *main_table, Error *error);
void report_close(Report *report);

void report_file(Report *report, const char *name, const GString *contents);
void report_csv(Report *report, const char *name, const Table *table);

/* The page, from the top. All strings are plain text; see console_paragraphs for paragraphs. */
void report_title(Report *report, const char *title);
void report_verdict(Report *report, const char *paragraphs);
void report_heading(Report *report, const char *heading);
void report_paragraphs(Report *report, const char *paragraphs);
void report_code(Report *report, const char *lines);
void report_table(Report *report, const Table *table);
void report_figure(Report *report, const GString *svg, const char *description,
                   const char *caption);

/*
 * Ends the page with the command that reproduces it, and publishes the folder. If only gnuplot
 * failed, the tables and the page are published all the same, and the error says so.
 */
bool report_publish(Report *report, const char *command, Error *error);

/* Tells the user where a published report is. */
void report_announce(const Report *report);

#endif
