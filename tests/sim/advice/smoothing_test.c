/* Histories here are evenly spaced quantiles of a known distribution, so they have no noise. */
#include "sim/advice/smoothing.h"
#include "sim/model/distribution.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

enum { COUNT = 400 };

static double exponential(double share)
{
    return gsl_cdf_exponential_Pinv(share, 100);
}

static double lognormal(double share)
{
    return gsl_cdf_lognormal_Pinv(share, log(100), 1.5);
}

static double weibull(double share)
{
    return gsl_cdf_weibull_Pinv(share, 100, 4);
}

/* Three quarters take 10 s to 13 s, and the rest about an hour. */
static double blips_and_outages(double share)
{
    return share < 0.75 ? 10 + 4 * share : 4000 * share;
}

/* Lasts until the next call. */
static Recovery history_of(double (*quantile)(double), size_t count)
{
    static double durations[COUNT];
    for (size_t i = 0; i < count; i++)
        durations[i] = quantile(((double)i + 0.5) / (double)count);
    return recovery_of_history(durations, count, 0);
}

static Smoother chosen_for(const Recovery *history)
{
    const Folds folds = folds_deal(history, 1);
    const Smoother smoother = smoothing_choose(&folds);
    g_free(folds.storage);
    return smoother;
}

static size_t times_in(const Recovery *history, double duration)
{
    size_t times = 0;
    for (size_t i = 0; i < history->duration_count; i++)
        times += history->durations[i] == duration;
    return times;
}

Test(smoothing, each_outage_is_held_out_once_and_trained_on_otherwise)
{
    static const size_t cases[][2] = {{2, 2}, {4, 4}, {23, FOLDS}}; /* outages, folds */
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Recovery history = history_of(exponential, cases[i][0]);
        const Folds folds = folds_deal(&history, i);
        cr_assert_eq(folds.count, cases[i][1]);
        for (size_t outage = 0; outage < history.duration_count; outage++) {
            size_t held_out = 0;
            for (size_t fold = 0; fold < folds.count; fold++) {
                const size_t here = times_in(&folds.held_out[fold], history.durations[outage]);
                cr_assert_eq(here + times_in(&folds.training[fold], history.durations[outage]), 1);
                held_out += here;
            }
            cr_assert_eq(held_out, 1);
        }
        g_free(folds.storage);
    }
}

Test(smoothing, chooses_the_family_that_made_the_history)
{
    Recovery history = history_of(exponential, COUNT);
    cr_assert_eq(chosen_for(&history).family, &EXPONENTIAL);
    history = history_of(lognormal, COUNT);
    cr_assert_eq(chosen_for(&history).family, &LOGNORMAL);
    history = history_of(weibull, COUNT);
    cr_assert_eq(chosen_for(&history).family, &WEIBULL);
}

Test(smoothing, keeps_two_kinds_of_outage_apart)
{
    const Recovery history = history_of(blips_and_outages, COUNT);
    Mixture mixture = {0};
    smoothing_apply(chosen_for(&history), &history, 1, &mixture);
    assert_near(mixture_probability(&mixture, 0, 60), 0.75, 0.02, "blips");
    cr_assert_lt(mixture_probability(&mixture, 60, 1800), 0.03);
    mixture_free(&mixture);
}

Test(smoothing, keeps_the_weight_and_the_mean)
{
    static const Smoother smoothers[] = {
        {&EXPONENTIAL, 0}, {&LOGNORMAL, 0}, {NULL, 1}, {NULL, 0.08}};
    const Recovery history = history_of(lognormal, COUNT);
    for (size_t i = 0; i < sizeof smoothers / sizeof *smoothers; i++) {
        Mixture mixture = {0};
        smoothing_apply(smoothers[i], &history, 0.25, &mixture);
        assert_near(mixture_probability(&mixture, 0, INFINITY), 0.25, 1e-12, "weight");
        /* The history stops short of the far tail, which holds 2% of the mean. */
        assert_near(mixture_excess(&mixture, 0), 0.25 * 100 * exp(1.5 * 1.5 / 2), 0.03, "mean");
        mixture_free(&mixture);
    }
}
