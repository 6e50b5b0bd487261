/* Times a set of jobs against each other: warm-up, calibrated batches, interleaved rounds. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/timing.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* Does the work `calls` times. False if any answer was wrong. */
    bool (*run)(void *context, uint64_t calls);
    void *context;

    /* Filled in by measure(). */
    uint64_t batch; /* calls in one sample */
    size_t planned, taken;
    double sample_ns[MAX_SAMPLES]; /* for one call */
    size_t sample_round[MAX_SAMPLES];
    double wall_s, cpu_s; /* of all its batches; the second is the calling thread's */
} Job;

typedef struct {
    double batch_s;     /* how long a sample should last */
    size_t rounds;      /* samples of a fast job, at most MAX_SAMPLES */
    double job_s;       /* a job that would take longer than this sits out some rounds */
    size_t min_samples; /* ... but takes part in at least this many */
    double long_job_s;  /* ... unless one call takes seconds: then as many as fit in this, or one */
} Effort;

typedef struct {
    double (*now_s)(void *context);
    void (*progress)(void *context, double share);
    void *context;
} Observer;

/* A monotonic clock, for Observer.now_s. */
double steady_clock_s(void *unused);

/* Samples every job. Returns NULL, or the job that gave a wrong answer, at which it stops. */
const Job *measure(Job *jobs, size_t count, const Effort *effort, const Observer *observer);

#endif
