#include "common/sort.h"

#include <criterion/criterion.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_sort.h>
#include <math.h>

Test(sort, agrees_with_gsl_on_any_sign_and_size)
{
    enum { COUNT = 3000 };
    static double ours[COUNT] = {HUGE_VAL, -HUGE_VAL, 0, 0};
    static double theirs[COUNT] = {HUGE_VAL, -HUGE_VAL, 0, 0};
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t i = 4; i < COUNT; i++)
        ours[i] = theirs[i] = ldexp(gsl_rng_uniform(rng) - 0.5, (int)(i * i % 2000) - 1000);
    gsl_rng_free(rng);
    sort_doubles(ours, COUNT);
    gsl_sort(theirs, 1, COUNT);
    cr_assert_arr_eq(ours, theirs, sizeof ours);
}
