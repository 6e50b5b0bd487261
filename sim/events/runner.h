/* Seeded runs of a study's cases, spread over threads, with the same result on any number. */
#ifndef SIM_EVENTS_RUNNER_H
#define SIM_EVENTS_RUNNER_H

#include "common/error.h"
#include "sim/model/execution.h"

typedef struct {
    void *study;
    size_t case_count, metric_count;
    double bytes_a_run; /* at most, roughly; large runs get fewer threads */

    /* Sets every metric, from the seed and the run's number alone. Called on any thread. */
    bool (*simulate)(const void *study, size_t case_index, uint64_t run, const Execution *execution,
                     double *metrics, Error *error);

    /* Receives each run's metrics on the caller's thread, in the order of the runs. */
    void (*collect)(void *study, size_t case_index, const double *metrics);
} Runner;

bool runner_run(const Runner *runner, uint64_t first_run, uint64_t runs, const Execution *execution,
                Error *error);

#endif
