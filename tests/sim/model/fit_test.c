#include "common/sort.h"
#include "sim/model/fit.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { COUNT = 20000 };

Test(fit, finds_the_family_and_parameters_that_made_the_sample)
{
    static const struct {
        const char *spec;
        double (*density)(double, double, double);
    } cases[] = {{"lognormal:median=1h,sigma=1.3", gsl_ran_lognormal_pdf},
                 {"weibull:shape=0.6,scale=5m", gsl_ran_weibull_pdf},
                 {"gamma:shape=4,scale=20ms", gsl_ran_gamma_pdf}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        static double durations[COUNT];
        const Recovery truth = recovery_of(cases[c].spec);
        Random random = random_stream(1, STREAM_RECOVERY, c);
        recovery_sample_ns(&truth, &random, durations, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            durations[i] /= 1e9;
        sort_doubles(durations, COUNT);

        Fit fits[FIT_FAMILIES];
        cr_assert_eq(fit_all(durations, COUNT, fits), FIT_FAMILIES);
        cr_assert_eq(fits[0].recovery.kind, truth.kind);
        const double *p = fits[0].recovery.parameters;
        assert_near(p[0], truth.parameters[0], 0.04, cases[c].spec);
        assert_near(p[1], truth.parameters[1], 0.04, cases[c].spec);

        const double in_gsl_order[][2] = {{log(p[0]), p[1]}, {p[1], p[0]}, {p[0], p[1]}};
        double likelihood = 0;
        for (size_t i = 0; i < COUNT; i++)
            likelihood +=
                log(cases[c].density(durations[i], in_gsl_order[c][0], in_gsl_order[c][1]));
        assert_near(fits[0].log_likelihood, likelihood, 1e-9, cases[c].spec);
    }
}

Test(fit, equal_durations_leave_only_the_exponential)
{
    const Recovery expected = recovery_of("exponential:mean=60");
    Fit fits[FIT_FAMILIES];
    cr_assert_eq(fit_all((const double[]){60, 60, 60}, 3, fits), 1);
    cr_assert(fits[0].recovery.kind == expected.kind && fits[0].recovery.parameters[0] == 60);
}
