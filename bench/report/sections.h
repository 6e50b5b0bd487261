/*
 * The parts of the report. Each `conclude` writes a paragraph, and each `present` adds tables and
 * plots. page.c says which of them show which suite.
 */
#ifndef BENCH_REPORT_SECTIONS_H
#define BENCH_REPORT_SECTIONS_H

#include "bench/results.h"
#include "common/report/report.h"

typedef struct {
    const char *heading;
    Table table;
} Section;

/* A report, and the part of it that the terminal repeats once it is published. */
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

#define TIMINGS_FILE "timings.csv"

/* page.c: the main table, and the whole of an open report, ready to be published. */
Table page_timings_table(const Results *results);
void page_present(const Results *results, Output *output);

/* finding.c: which algorithm to use, in up to three sentences. Either suite may be NULL. */
void finding_conclude(const SuiteResult *word, const SuiteResult *big, GString *verdict);

/* curves.c: time against n. */
void word_conclude(const SuiteResult *result, GString *verdict);
void word_present(const SuiteResult *result, Output *output);
void big_present(const SuiteResult *result, Output *output);
void retry_conclude(const SuiteResult *result, GString *verdict);
void retry_present(const SuiteResult *result, Output *output);

void reach_conclude(const SuiteResult *result, GString *verdict);
void reach_present(const SuiteResult *result, Output *output);

/* The article's F(48), from the word suite. Nothing if its recursion stopped short of that. */
void article_present(const SuiteResult *result, Output *output);

/* counts.c: work.csv, and plots of work and memory. */
void counts_present(const Works *works, Report *report);

/* ratios.c: a table, SUITE-ratios.csv and a plot. */
void ratios_conclude(const SuiteResult *result, GString *verdict);
void speed_present(const SuiteResult *result, Output *output);
void montecarlo_present(const SuiteResult *result, Output *output);
void traffic_present(const SuiteResult *result, Output *output);

void fleet_conclude(const SuiteResult *result, GString *verdict);
void fleet_present(const SuiteResult *result, Output *output);

/* Fitted growth beside theory, and the crossovers: growth.csv and crossovers.csv. */
void scaling_present(const Results *results, Report *report);

/* What got faster or slower than the baseline. */
void changes_conclude(const Results *results, GString *verdict);
void changes_present(const Results *results, Output *output);

#endif
