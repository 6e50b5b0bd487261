/* What `fibsim run` finds, and how it says so. */
#ifndef SIM_COMMANDS_RUN_REPORT_H
#define SIM_COMMANDS_RUN_REPORT_H

#include "sim/commands/study.h"
#include "sim/compare/families.h"
#include "sim/compare/sweeps.h"

enum { DEFAULT_POLICY_COUNT = 3 };

typedef struct {
    Comparison comparison;
    bool has_own_policies; /* without them, the default ones test the article's conjecture */
    Families *families;    /* NULL but in the default study */
    Sweep by_range[DEFAULT_POLICY_COUNT]; /* likewise only there */
    Curves *curves;
} Run;

/* The first three are CSV files, and the last is for people. */
Table run_summary_table(const Comparison *comparison);
Table run_differences_table(const Comparison *comparison);
Table run_sweeps_table(const Comparison *comparison, const Curves *curves);
Table run_overview_table(const Comparison *comparison);

/* Writes the verdict, the details and the warnings. */
void run_words(const Run *run, Findings *findings);
void run_judge_families(const Families *families, GString *out);
Label run_show_mean(Metric metric, double mean);

/* The page of a Run from below the verdict, and its other tables. */
void run_illustrate(const void *subject, const Findings *findings, Report *report);
void run_illustrate_families(const Families *families, Report *report);

#endif
