/* Holds the kernels that the loader picked to a portable copy of them, bit for bit. */
#include "sim/client/kernels.h"

#include <criterion/criterion.h>

static const Kernels *const PICKED = &KERNELS;

#define PORTABLE
#define KERNELS PORTABLE_KERNELS
#include "sim/client/kernels.c" /* NOLINT(bugprone-suspicious-include) */

typedef struct {
    ActiveTrials active;
    TrialResults results;
    MetricValues values;
    Moments moments[2];
} Everything;

static void run_each(const Kernels *kernels, size_t count, Everything *all)
{
    kernels->seed(&all->active, 42, count);
    for (size_t i = 0; i < count; i++)
        all->active.left_ns[i] = 1e10 * fibretry_unit(fibretry_mix(7, i));
    for (int retry = 0; retry < 6; retry++)
        kernels->step(&all->active, count, (DelayRule){1e8, 1e9 / 3, retry % 2 * 3, 2e9});
    for (size_t i = 0; i < count; i++) {
        all->results.retries[i] = all->active.retries[i];
        all->results.delay_ns[i] = all->active.delay_ns[i];
        all->results.lag_ns[i] = -all->active.left_ns[i];
    }
    kernels->coast(&all->results, 7e8, count);
    kernels->measure(&all->results, &all->values, count);
    const double *cost = all->values.of[METRIC_COST];
    all->moments[0] = kernels->summarise(cost, NULL, count);
    all->moments[1] = kernels->summarise(cost, all->values.of[METRIC_LAG], count);
}

Test(kernels, the_instruction_set_changes_no_bit)
{
    static const size_t counts[] = {1, LANES - 1, LANES, LANES + 1, BATCH - 1, BATCH};
    static Everything picked;
    static Everything portable;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        run_each(PICKED, counts[i], &picked);
        run_each(&PORTABLE_KERNELS, counts[i], &portable);
        cr_assert_gt(picked.moments[0].mean, 0);
        cr_assert_arr_eq(&picked, &portable, sizeof picked);
    }
}
