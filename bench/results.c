#include "bench/results.h"

#include <math.h>

/* If two independent jobs at once take this much longer than one, the second core was busy. */
static const double WORST_CONTROL = 1.2;

const SuiteResult *results_find(const Results *results, const Suite *suite)
{
    for (size_t i = 0; i < results->suite_count; i++)
        if (results->suites[i].suite == suite)
            return &results->suites[i];
    return NULL;
}

static double control_at(const SuiteResult *result, int64_t n)
{
    const Timing *one = curve_find(result->curves[result->suite->control], n);
    const Timing *two = curve_find(result->curves[result->suite->control_twice], n);
    return one && two ? timing_ratio(two, one).median : HUGE_VAL;
}

static void add_figures(SuiteResult *result, const Ratio *ratio)
{
    const Curve curve = result->curves[ratio->ours];
    for (size_t i = 0; i < curve.count && result->figure_count < MOST_FIGURES; i++) {
        const Timing *ours = &curve.rows[i];
        const Timing *baseline = curve_find(result->curves[ratio->baseline], ours->n);
        const double control = ours->threads > 1 ? control_at(result, ours->n) : (double)NAN;
        if (baseline)
            result->figures[result->figure_count++] =
                (Figure){ratio,    ours,
                         baseline, timing_ratio(ours, baseline),
                         control,  control > WORST_CONTROL};
    }
}

static void compare_suite(const SuiteResult *result, Results *results)
{
    const Suite *suite = result->suite;
    const Curve all = result->all;
    const bool is_steady =
        suite->control != NO_CONTROL &&
        baseline_is_steady(&results->baseline, all, result->curves[suite->control]);
    for (size_t i = 0; i < all.count; i++) {
        const Timing *now = &all.rows[i];
        const Timing *old = timings_find(&results->baseline, now);
        const Change change = change_between(old, now, is_steady);
        results->changes[now - results->timings.rows] =
            (RowChange){old ? old->ns.median : (double)NAN, change};
        results->change_counts[change]++;
    }
}

void results_compare(Results *results)
{
    results->changes = g_new0(RowChange, results->timings.count);
    for (size_t i = 0; i < results->suite_count; i++) {
        SuiteResult *result = &results->suites[i];
        for (size_t ratio = 0; ratio < result->suite->ratio_count; ratio++)
            add_figures(result, &result->suite->ratios[ratio]);
        compare_suite(result, results);
    }
}

void results_free(Results *results)
{
    g_free(results->timings.rows);
    g_free(results->baseline.rows);
    table_free(&results->machine);
    g_free(results->works.rows);
    g_free(results->changes);
}
