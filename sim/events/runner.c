#include "sim/events/runner.h"

#include "common/parallel.h"

#include <glib.h>

enum { ROUND_JOBS = 4096 };

static const double BYTES_AT_ONCE = 170e6;

/* Job j is run j / case_count of case j % case_count, so that threads get like shares. */
typedef struct {
    const Runner *runner;
    const Execution *execution;
    uint64_t first_run, job_count, first_job;
    double *metrics; /* a row for each job of the round */
} Round;

static bool run_job(void *context, size_t index, size_t worker, Error *error)
{
    const Round *round = context;
    const Runner *runner = round->runner;
    const uint64_t job = round->first_job + index;
    Execution part =
        execution_part(round->execution, round->execution->task, job, round->job_count);
    if (worker > 0)
        part.progress = NULL;
    return runner->simulate(runner->study, job % runner->case_count,
                            round->first_run + job / runner->case_count, &part,
                            &round->metrics[index * runner->metric_count], error);
}

bool runner_run(const Runner *runner, uint64_t first_run, uint64_t runs, const Execution *execution,
                Error *error)
{
    const size_t threads =
        (size_t)CLAMP(BYTES_AT_ONCE / runner->bytes_a_run, 1, (double)execution->threads);
    g_autofree double *metrics = g_new(double, runner->metric_count *ROUND_JOBS);
    Round round = {runner, execution, first_run, runs * runner->case_count, 0, metrics};
    for (; round.first_job < round.job_count; round.first_job += ROUND_JOBS) {
        const size_t jobs = MIN(round.job_count - round.first_job, ROUND_JOBS);
        if (!parallel_run(threads, jobs, run_job, &round, error))
            return false;
        for (size_t i = 0; i < jobs; i++)
            runner->collect(runner->study, (round.first_job + i) % runner->case_count,
                            &metrics[i * runner->metric_count]);
    }
    return true;
}
