#include "bench/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    result->drift = suite->control == NO_CONTROL
                        ? 1
                        : baseline_drift(&results->baseline, curves[suite->control]);
}

bool results_analyse(Results *results, Error *error)
{
    results->by_suite = calloc(results->suites.count, sizeof *results->by_suite);
    results->changes =
        calloc(results->timings.count + 1, sizeof *results->changes); /* never 0 bytes */
    if (!results->by_suite || !results->changes)
        return fail_memory(error);
    for (size_t i = 0; i < results->suites.count; i++) {
        SuiteResult *result = &results->by_suite[i];
        analyse_suite(result, results->suites.items[i], results);
        for (size_t row = 0; row < results->timings.count; row++) {
            const Timing *now = &results->timings.rows[row];
            if (strcmp(now->suite, result->suite->name) != 0)
                continue;
            const Timing *old = timings_find(&results->baseline, now);
            results->changes[row] = (RowChange){old ? old->ns.median : (double)NAN,
                                                change_between(old, now, result->drift)};
        }
    }
    return true;
}

void results_free(Results *results)
{
    timings_free(&results->timings);
    timings_free(&results->baseline);
    table_free(&results->machine);
    free(results->by_suite);
    free(results->changes);
}
