/* Times each suite: every contender at each of its sizes, all interleaved. */
#include "bench/measure.h"
#include "bench/results.h"
#include "common/report/console.h"

#include <assert.h>
#include <inttypes.h>

static const Effort full_effort = {
    .batch_s = 2e-3, .rounds = FULL_ROUNDS, .job_s = 0.6, .min_samples = 5, .long_job_s = 24};
static const Effort quick_effort = {
    .batch_s = 5e-4, .rounds = 15, .job_s = 0.1, .min_samples = 5, .long_job_s = 0};

/* Prepares a job for each case, and names it in the row of the same index. */
static bool plan_jobs(SuiteResult *result, bool quick, Job *jobs, Timing *rows, Error *error)
{
    const Suite *suite = result->suite;
    for (size_t i = 0; i < suite->contender_count; i++) {
        const Contender *contender = &suite->contenders[i];
        const int64_t largest = quick ? contender->largest_quick_n : contender->largest_n;
        progress_show(suite->title, 0);
        result->curves[i].rows = &rows[result->all.count];
        for (size_t j = 0; j < suite->size_count; j++) {
            const int64_t n = suite->find_size ? suite->find_size(contender) : suite->sizes[j];
            if (!suite->find_size && (n < contender->smallest_n || (largest > 0 && n > largest)))
                continue;
            void *context = suite->prepare(contender, n, error);
            if (!context)
                return false;
            Timing *row = &rows[result->all.count];
            *row = (Timing){.n = n, .threads = contender->threads};
            row->events = suite->count_events ? suite->count_events(context) : 0;
            g_strlcpy(row->suite, suite->name, NAME_SIZE);
            g_strlcpy(row->algorithm, contender->name, NAME_SIZE);
            jobs[result->all.count++] = (Job){.run = suite->run, .context = context};
            result->curves[i].count++;
        }
    }
    return true;
}

static void show_progress(void *context, double share)
{
    const SuiteResult *result = context;
    progress_show(result->suite->title, share);
}

static bool carry_out(SuiteResult *result, bool quick, Job *jobs, Timing *rows, Error *error)
{
    Effort effort = quick ? quick_effort : full_effort;
    if (!quick && result->suite->job_s > 0)
        effort.job_s = result->suite->job_s;
    const Observer observer = {steady_clock_s, show_progress, result};
    const Job *wrong = measure(jobs, result->all.count, &effort, &observer);
    if (wrong) {
        const Timing *row = &rows[wrong - jobs];
        return fail_system(error,
                           "%s gave a wrong answer, or none, at n = %" PRId64
                           " in suite %s; check this build with 'make test'",
                           row->algorithm, row->n, row->suite);
    }
    for (size_t i = 0; i < result->all.count; i++) {
        rows[i].ns = summarise(jobs[i].sample_ns, jobs[i].taken);
        rows[i].stretch = jobs[i].wall_s / jobs[i].cpu_s;
        rows[i].batch = jobs[i].batch;
        for (size_t sample = 0; sample < jobs[i].taken; sample++)
            rows[i].round_ns[jobs[i].sample_round[sample]] = jobs[i].sample_ns[sample];
    }
    return true;
}

bool results_measure(Results *results, Error *error)
{
    size_t most = 0;
    for (size_t i = 0; i < results->suite_count; i++)
        most += results->suites[i].suite->contender_count * results->suites[i].suite->size_count;
    results->timings.rows = g_new0(Timing, most); /* at once, since the curves point into them */
    g_autofree Job *jobs = g_new0(Job, most);
    for (size_t i = 0; i < results->suite_count; i++) {
        SuiteResult *result = &results->suites[i];
        assert(result->suite->contender_count <= MOST_CONTENDERS);
        Timing *rows = &results->timings.rows[results->timings.count];
        result->all.rows = rows;
        const bool ok = plan_jobs(result, results->quick, jobs, rows, error) &&
                        carry_out(result, results->quick, jobs, rows, error);
        for (size_t job = 0; job < result->all.count; job++)
            result->suite->release(jobs[job].context);
        if (!ok)
            return false;
        results->timings.count += result->all.count;
    }
    return true;
}
