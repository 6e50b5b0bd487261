/* The time to get the next retry delay. */
#include "bench/report/curves.h"
#include "bench/report/sections.h"

void retry_conclude(const SuiteResult *result, GString *verdict)
{
    const Timing *slowest = NULL;
    for (size_t i = 0; i < result->suite->control; i++) {
        const Curve curve = result->curves[i];
        for (size_t j = 0; j < curve.count; j++)
            if (!slowest || curve.rows[j].ns.median > slowest->ns.median)
                slowest = &curve.rows[j];
    }
    if (slowest)
        g_string_append_printf(
            verdict, "The next retry delay, with jitter, takes at most %s (%s, at retry %s).\n",
            show_ns(slowest->ns.median).text, slowest->algorithm,
            show_number((double)slowest->n).text);
}

void retry_present(const SuiteResult *result, Output *output)
{
    const CurvesView view = {
        .headline_sizes = result->suite->sizes,
        .headline_count = result->suite->size_count,
        .logarithmic_n = true,
        .n_label = "Retry number n",
        .ratio_label = "Time ÷ rand_r's time",
        .close_up_title = "Against one random number from libc",
        .caption = "Median time of one fibretry_backoff_next(), jitter included, over the 16 "
                   "retries from n, with its 95% interval as a band. The uncapped policy is an "
                   "exponential that is still growing at the billionth retry.",
    };
    curves_present(result, &view, output);
}
