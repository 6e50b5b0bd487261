#include "bench/results.h"

#include <math.h>

/* Above this, the machine did not really have two cores for us. */
static const double WORST_CONTROL = 1.2;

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

static void analyse_suite(SuiteResult *result, const Suite *suite, const Results *results)
{
    Curve *curves = result->curves;
    result->suite = suite;
    for (size_t i = 0; i < suite->contender_count; i++)
        curves[i] = timings_curve(&results->timings, suite->name, suite->contenders[i].name,
                                  suite->contenders[i].threads);
    for (size_t i = 0; i < suite->contender_count; i++) {
        const Contender *contender = &suite->contenders[i];
        if (!contender->theory) /* it is a case of the work, not one of several rival algorithms */
            continue;
        result->has_growth[i] =
            growth_fit(curves[i], contender->model, contender->fit_from, &result->growths[i]);
        for (size_t j = 0; j < suite->contender_count; j++)
            result->overtakes[i][j] =
                crossover_find(curves[i], curves[j], &result->crossovers[i][j]);
    }
    for (size_t i = 0; i < suite->ratio_count; i++)
        add_figures(result, &suite->ratios[i]);
}

static void compare_suite(const SuiteResult *result, Results *results)
{
    const Suite *suite = result->suite;
    const Curve all = timings_of_suite(&results->timings, suite->name);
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

void results_analyse(Results *results)
{
    results->by_suite = g_new0(SuiteResult, results->suites.count);
    results->changes = g_new0(RowChange, results->timings.count);
    for (size_t i = 0; i < results->suites.count; i++) {
        SuiteResult *result = &results->by_suite[i];
        analyse_suite(result, results->suites.items[i], results);
        compare_suite(result, results);
    }
}

void results_free(Results *results)
{
    timings_free(&results->timings);
    timings_free(&results->baseline);
    table_free(&results->machine);
    g_free(results->works.rows);
    g_free(results->by_suite);
    g_free(results->changes);
}
