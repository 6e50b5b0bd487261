#include "bench/measure.h"

#include "fib/retry/fibretry.h"

#include <math.h>
#include <time.h>

/* A call this long needs no warm-up and no batch, so the first one counts as a sample. */
#define LONG_CALL_S 3.0
/* Bounds the calibration of a job that takes no measurable time. */
#define MAX_BATCH 1e9
#define WARM_UP_SHARE 0.15

double steady_clock_s(void *unused)
{
    (void)unused;
    return (double)fibretry_now() * 1e-9;
}

static double cpu_clock_s(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static bool time_batch(Job *job, const Observer *observer, double *elapsed_s)
{
    const double cpu_start = cpu_clock_s();
    const double start = observer->now_s(observer->context);
    const bool right = job->run(job->context, job->batch);
    *elapsed_s = observer->now_s(observer->context) - start;
    job->cpu_s += cpu_clock_s() - cpu_start;
    job->wall_s += *elapsed_s;
    return right;
}

static void record(Job *job, size_t round, double elapsed_s)
{
    job->sample_round[job->taken] = round;
    job->sample_ns[job->taken++] = elapsed_s * 1e9 / (double)job->batch;
}

static void plan_samples(Job *job, const Effort *effort, double batch_s)
{
    const double call_s = batch_s / (double)job->batch;
    job->batch = (uint64_t)fmin(ceil(effort->batch_s / call_s), MAX_BATCH);
    const double affordable = effort->job_s / (call_s * (double)job->batch);
    job->planned =
        (size_t)fmin(fmax(affordable, (double)effort->min_samples), (double)effort->rounds);
}

/*
 * Doubles the batch until it lasts half a sample twice running. Once is not enough: a cold cache or
 * a pause would pass for a slow call, and leave batches too short for the clock.
 */
static bool warm_up(Job *job, const Effort *effort, const Observer *observer)
{
    job->batch = 1;
    job->taken = 0;
    double previous_s = 0;
    for (;;) {
        double elapsed_s = 0;
        if (!time_batch(job, observer, &elapsed_s))
            return false;
        if (job->batch == 1 && elapsed_s >= LONG_CALL_S) {
            job->planned =
                (size_t)fmin(effort->long_job_s / elapsed_s, (double)effort->min_samples);
            record(job, 0, elapsed_s);
            return true;
        }
        if (elapsed_s < effort->batch_s / 2 && (double)job->batch < MAX_BATCH) {
            job->batch *= 2;
            previous_s = 0;
        } else if (previous_s > 0 || (double)job->batch >= MAX_BATCH) {
            plan_samples(job, effort, fmin(elapsed_s, previous_s));
            return true;
        } else {
            previous_s = elapsed_s;
        }
    }
}

/* Spreads a slow job's few samples evenly over the rounds. */
static bool is_due(const Job *job, size_t round, size_t rounds)
{
    return job->taken * rounds < (round + 1) * job->planned;
}

static size_t greatest_common_divisor(size_t a, size_t b)
{
    while (b != 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Each round walks the jobs with another stride, so that no job always follows the same one. */
static size_t next_stride(size_t stride, size_t count)
{
    stride += count * 5 / 8 + 1;
    while (greatest_common_divisor(stride, count) != 1)
        stride++;
    return stride;
}

const Job *measure(Job *jobs, size_t count, const Effort *effort, const Observer *observer)
{
    for (size_t i = 0; i < count; i++) {
        observer->progress(observer->context, WARM_UP_SHARE * (double)i / (double)count);
        if (!warm_up(&jobs[i], effort, observer))
            return &jobs[i];
    }
    size_t stride = 0;
    for (size_t round = 0; round < effort->rounds && count > 0; round++) {
        stride = next_stride(stride, count);
        for (size_t i = 0; i < count; i++) {
            Job *job = &jobs[(round + i * stride) % count];
            if (!is_due(job, round, effort->rounds))
                continue;
            double elapsed_s = 0;
            if (!time_batch(job, observer, &elapsed_s))
                return job;
            record(job, round, elapsed_s);
        }
        const double share = (double)(round + 1) / (double)effort->rounds;
        observer->progress(observer->context, WARM_UP_SHARE + (1 - WARM_UP_SHARE) * share);
    }
    return NULL;
}
