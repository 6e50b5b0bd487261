/* A report, and the part of it that the terminal repeats once it is published. */
#ifndef BENCH_REPORT_OUTPUT_H
#define BENCH_REPORT_OUTPUT_H

#include "common/report/report.h"

typedef struct {
    const char *heading;
    Table table;
} Section;

typedef struct {
    Report report;
    GString *verdict, *notes; /* the terminal prints them above and below the sections */
    bool repeats;             /* whether the terminal repeats the sections that are added now */
    Section *sections;
    size_t section_count;
} Output;

/* Puts a heading and a table on the page, and takes the table over. The heading must last. */
void output_section(Output *output, const char *heading, Table table);

/* The same for the terminal alone. */
void output_repeat(Output *output, const char *heading, Table table);

void output_print(const Output *output);
void output_close(Output *output);

#endif
