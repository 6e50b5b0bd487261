/* The measuring loop, on a clock that only the jobs advance. */
#include "bench/measure.h"

#include <criterion/criterion.h>

typedef struct {
    double call_s;
    double first_batch_extra_s;
    size_t wrong_from_batch; /* 0 for never */
    size_t batches;
} Fake;

static double clock_s;
static double last_share;

static bool run_fake(void *context, uint64_t calls)
{
    Fake *fake = context;
    clock_s += fake->call_s * (double)calls + (fake->batches == 0 ? fake->first_batch_extra_s : 0);
    fake->batches++;
    return fake->wrong_from_batch == 0 || fake->batches < fake->wrong_from_batch;
}

static double fake_now(void *unused)
{
    (void)unused;
    return clock_s;
}

static void expect_rising_share(void *unused, double share)
{
    (void)unused;
    cr_assert(share >= last_share && share <= 1);
    last_share = share;
}

static const Effort effort = {
    .batch_s = 1e-3, .rounds = 21, .job_s = 0.5, .min_samples = 5, .long_job_s = 40};
static const Observer observer = {.now_s = fake_now, .progress = expect_rising_share};

static Job measured(Fake *fake)
{
    Job job = {.run = run_fake, .context = fake};
    cr_assert_null(measure(&job, 1, &effort, &observer));
    return job;
}

Test(bench_measure, a_fast_job_is_batched_and_its_cold_start_is_left_out)
{
    const Job job = measured(&(Fake){.call_s = 4e-9, .first_batch_extra_s = 0.05});
    cr_assert_float_eq((double)job.batch, 250000, 1);
    cr_assert_eq(job.taken, 21);
    for (size_t i = 0; i < job.taken; i++)
        cr_assert_float_eq(job.sample_ns[i], 4, 1e-6);
    cr_assert_eq(last_share, 1);
}

Test(bench_measure, a_slow_job_takes_the_fewest_samples_allowed)
{
    const Job job = measured(&(Fake){.call_s = 1});
    cr_assert(job.batch == 1 && job.taken == 5);
}

Test(bench_measure, a_long_job_repeats_while_its_budget_lasts)
{
    Fake fake = {.call_s = 12};
    const Job job = measured(&fake);
    cr_assert(fake.batches == 3 && job.taken == 3);
}

Test(bench_measure, a_very_long_job_runs_once)
{
    Fake fake = {.call_s = 30};
    const Job job = measured(&fake);
    cr_assert(fake.batches == 1 && job.taken == 1 && job.sample_ns[0] == 30e9);
}

Test(bench_measure, a_job_that_takes_no_time_still_ends)
{
    cr_assert_eq(measured(&(Fake){.call_s = 0}).taken, 21);
}

Test(bench_measure, one_wrong_answer_stops_the_run_and_names_the_job)
{
    for (size_t batch = 1; batch <= 23; batch++) {
        Fake fakes[] = {{.call_s = 1e-3}, {.call_s = 1e-3, .wrong_from_batch = batch}};
        Job jobs[] = {{.run = run_fake, .context = &fakes[0]},
                      {.run = run_fake, .context = &fakes[1]}};
        last_share = 0;
        cr_assert_eq(measure(jobs, 2, &effort, &observer), &jobs[1]);
    }
}

static bool run_on_a_slowing_machine(void *unused, uint64_t calls)
{
    (void)unused;
    clock_s += (double)calls * 1e-6 * (1 + 4 * clock_s);
    return true;
}

Test(bench_measure, drift_falls_on_all_jobs_alike)
{
    enum { COUNT = 12 };
    static Job jobs[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        jobs[i].run = run_on_a_slowing_machine;
    cr_assert_null(measure(jobs, COUNT, &effort, &observer));
    cr_assert_gt(jobs[0].sample_ns[20], 2 * jobs[0].sample_ns[0]);
    const double first = summarise(jobs[0].sample_ns, jobs[0].taken).median;
    for (size_t i = 1; i < COUNT; i++) {
        cr_assert_eq(jobs[i].taken, 21);
        cr_assert_float_eq(summarise(jobs[i].sample_ns, 21).median / first, 1, 0.05);
    }
}
