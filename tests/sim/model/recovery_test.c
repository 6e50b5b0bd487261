#include "sim/model/distribution.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

Test(recovery, means_and_medians_are_the_closed_forms)
{
    const struct {
        const char *spec;
        double mean, median;
    } cases[] = {
        {"uniform:min=1m,max=3m", 120, 120},
        {"loguniform:min=1,max=100", 99 / log(100), 10},
        {"exponential:mean=5m", 300, 300 * M_LN2},
        {"lognormal:median=2m,sigma=1.5", 120 * exp(1.125), 120},
        {"weibull:shape=2,scale=500", 250 * sqrt(M_PI), 500 * sqrt(M_LN2)},
        {"gamma:shape=0.5,scale=2", 1, 0.454936423119573},
        {"gamma:shape=1e5,scale=1", 1e5, 1e5 - 1.0 / 3},
        {"pareto:shape=3,min=10", 15, 10 * cbrt(2)},
        {"pareto:shape=1,min=10", INFINITY, 20},
        {"constant:time=90", 90, 90},
        {"uniform:min=5,max=5", 5, 5},
        {" GitHub-Incidents ", exp(8.3996 + 1.1259 * 1.1259 / 2), exp(8.3996)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Recovery recovery = recovery_of(cases[i].spec);
        assert_near(recovery_partial_mean(&recovery, 0, INFINITY), cases[i].mean, 1e-12,
                    cases[i].spec);
        assert_near(recovery_quantile(&recovery, 0.5), cases[i].median, 1e-8, cases[i].spec);
    }
}

static void assert_samples_follow(const char *spec)
{
    enum { COUNT = 40000 };
    static double times_ns[COUNT];
    const Recovery recovery = recovery_of(spec);
    Random random = random_stream(5, STREAM_RECOVERY, 0);
    recovery_sample_ns(&recovery, &random, times_ns, COUNT);
    for (int tenth = 1; tenth < 10; tenth++) {
        const double time = recovery_quantile(&recovery, tenth / 10.0);
        double below = 0;
        for (size_t i = 0; i < COUNT; i++)
            below += times_ns[i] > 0 && times_ns[i] <= time * 1e9;
        cr_assert_float_eq(below / COUNT, recovery_probability(&recovery, 0, time), 0.01, "%s",
                           spec);
    }
}

Test(recovery, every_kind_samples_its_own_distribution)
{
    for (const Distribution *const *kind = DISTRIBUTIONS; *kind; kind++) {
        assert_samples_follow((*kind)->example);
        assert_contains(RECOVERY_HELP, (*kind)->name);
    }
    assert_samples_follow("gamma:shape=0.05,scale=1h");
    assert_samples_follow("gamma:shape=1e6,scale=1ms");
    assert_samples_follow("weibull:shape=0.05,scale=1h");
}

Test(recovery, bad_specs_say_what_to_do)
{
    static const char *const cases[][2] = {
        {"unifrom:max=1", "did you mean uniform?"},
        {"uniform", "max is missing"},
        {"uniform:min=2,max=1", "min is above max"},
        {"uniform:max=0", "above zero"},
        {"exponential:mean=-3", "negative"},
        {"lognormal:median=1,sigma=nan", "not a number"},
        {"lognormal:median=1,sigma=99", "out of range"},
        {"gamma:shap=1,scale=1", "did you mean shape?"},
        {"constant:time=1,time=2", "twice"},
        {"github-incidents:sigma=1", "takes no keys"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Recovery recovery;
        Error error = {0};
        cr_assert_not(recovery_parse(&recovery, cases[i][0], &error));
        cr_assert_eq(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}

/* For a whole shape k, P(T > x) is the chance that a Poisson count of mean x is below k. */
Test(recovery, a_gamma_of_large_shape_agrees_with_the_poisson_sum)
{
    const Recovery gamma = recovery_of("gamma:shape=1000,scale=1s");
    for (int x = 850; x <= 1200; x += 10) {
        long double term = expl(-x);
        long double below = 0;
        for (int k = 0; k < 1000; k++) {
            below += term;
            term *= (long double)x / (k + 1);
        }
        assert_near(recovery_probability(&gamma, x, INFINITY), (double)below, 1e-8, "upper");
        assert_near(recovery_probability(&gamma, 0, x), (double)(1 - below), 1e-8, "lower");
    }
}
