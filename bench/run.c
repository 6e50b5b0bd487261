#include "bench/run.h"

#include "bench/measure.h"
#include "common/report/progress.h"

#include <inttypes.h>
#include <stdio.h>

static const Effort full_effort = {
    .batch_s = 2e-3, .rounds = FULL_ROUNDS, .job_s = 0.6, .min_samples = 5, .long_job_s = 24};
static const Effort quick_effort = {
    .batch_s = 5e-4, .rounds = 15, .job_s = 0.1, .min_samples = 5, .long_job_s = 0};

/* rows[i] names jobs[i]. */
typedef struct {
    const Suite *suite;
    Job *jobs;
    Timing *rows;
    size_t count;
} Plan;

static bool plan_job(Plan *plan, const Contender *contender, int64_t n, Error *error)
{
    void *context = plan->suite->prepare(contender, n, error);
    if (!context)
        return false;
    Timing *row = &plan->rows[plan->count];
    *row = (Timing){.n = n, .threads = contender->threads};
    if (plan->suite->count_events)
        row->events = plan->suite->count_events(context);
    snprintf(row->suite, sizeof row->suite, "%s", plan->suite->name);
    snprintf(row->algorithm, sizeof row->algorithm, "%s", contender->name);
    plan->jobs[plan->count++] = (Job){.run = plan->suite->run, .context = context};
    return true;
}

static bool plan_jobs(Plan *plan, bool quick, Error *error)
{
    const Suite *suite = plan->suite;
    for (size_t i = 0; i < suite->contender_count; i++) {
        const Contender *contender = &suite->contenders[i];
        const int64_t largest = quick ? contender->largest_quick_n : contender->largest_n;
        progress_show(suite->title, 0);
        for (size_t j = 0; j < suite->size_count; j++) {
            const int64_t n = suite->find_size ? suite->find_size(contender) : suite->sizes[j];
            const bool is_wanted = suite->find_size || (n >= contender->smallest_n && n <= largest);
            if (is_wanted && !plan_job(plan, contender, n, error))
                return false;
        }
    }
    return true;
}

static void show_progress(void *context, double share)
{
    const Plan *plan = context;
    progress_show(plan->suite->title, share);
}

static bool carry_out(Plan *plan, const Effort *effort, Timings *timings, Error *error)
{
    const Observer observer = {steady_clock_s, show_progress, plan};
    const Job *wrong = measure(plan->jobs, plan->count, effort, &observer);
    if (wrong) {
        const Timing *row = &plan->rows[wrong - plan->jobs];
        return fail_system(error,
                           "%s gave a wrong answer, or none, at n = %" PRId64
                           " in suite %s; check this build with 'make test'",
                           row->algorithm, row->n, row->suite);
    }
    for (size_t i = 0; i < plan->count; i++) {
        plan->rows[i].ns = summarise(plan->jobs[i].sample_ns, plan->jobs[i].taken);
        plan->rows[i].stretch = plan->jobs[i].wall_s / plan->jobs[i].cpu_s;
        plan->rows[i].batch = plan->jobs[i].batch;
        for (size_t sample = 0; sample < plan->jobs[i].taken; sample++)
            plan->rows[i].round_ns[plan->jobs[i].sample_round[sample]] =
                plan->jobs[i].sample_ns[sample];
        timings_add(timings, &plan->rows[i]);
    }
    return true;
}

bool run_suite(const Suite *suite, bool quick, Timings *timings, Error *error)
{
    if (suite->contender_count > MOST_CONTENDERS)
        return fail_system(error, "suite %s is too large; raise MOST_CONTENDERS", suite->name);
    const size_t most = suite->contender_count * suite->size_count;
    Plan plan = {suite, g_new0(Job, most), g_new0(Timing, most), 0};
    Effort effort = quick ? quick_effort : full_effort;
    if (!quick && suite->job_s > 0)
        effort.job_s = suite->job_s;
    const bool ok = plan_jobs(&plan, quick, error) && carry_out(&plan, &effort, timings, error);
    for (size_t i = 0; i < plan.count; i++)
        suite->release(plan.jobs[i].context);
    g_free(plan.jobs);
    g_free(plan.rows);
    return ok;
}
