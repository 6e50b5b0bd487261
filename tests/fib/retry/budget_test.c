#include "common/parallel.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static int drain(fibretry_budget *budget, int64_t now)
{
    int taken = 0;
    while (fibretry_budget_take(budget, now))
        taken++;
    return taken;
}

Test(budget, refills_by_time_and_by_calls_up_to_its_size)
{
    fibretry_budget budget;
    cr_assert_eq(fibretry_budget_init(&budget, 25, 10, 0.1), FIBRETRY_OK);
    cr_assert_eq(drain(&budget, 0), 25);
    cr_assert_eq(drain(&budget, SECOND / 2), 5);
    cr_assert_eq(drain(&budget, 0), 0);
    for (int i = 0; i < 10; i++)
        fibretry_budget_note_call(&budget);
    cr_assert_eq(drain(&budget, SECOND / 2), 1);
    cr_assert_eq(drain(&budget, INT64_MAX), 25);
    cr_assert_eq(fibretry_budget_init(&budget, NAN, 1, 1), FIBRETRY_INVALID);
    cr_assert_eq(fibretry_budget_init(&budget, 1, -1, 1), FIBRETRY_INVALID);
}

static fibretry_budget shared;

static bool drain_shared(void *taken, size_t job, size_t worker, Error *error)
{
    (void)error;
    (void)worker;
    ((int *)taken)[job] = drain(&shared, 0);
    return true;
}

Test(budget, threads_take_each_token_once)
{
    fibretry_budget_init(&shared, 1000000, 0, 0);
    int taken[4];
    parallel_run(4, 4, drain_shared, taken, NULL);
    cr_assert_eq(taken[0] + taken[1] + taken[2] + taken[3], 1000000);
}
