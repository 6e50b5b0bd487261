#ifndef COMMON_PARALLEL_H
#define COMMON_PARALLEL_H

#include "common/error.h"

#include <stddef.h>

enum { MOST_THREADS = 1024 };

/* The cores that this process may run on. */
size_t parallel_cores(void);

/* `worker` is below the thread count, and 0 is the calling thread. */
typedef bool ParallelJob(void *context, size_t job, size_t worker, Error *error);

/*
 * Runs jobs 0 to count - 1, each once and in any order, and returns when all are done. One job or
 * one thread starts no thread. If a thread cannot start, the others do its share. After a failure
 * no more jobs begin, and the error is that of the lowest job that failed. `error` may be NULL if
 * no job can fail.
 */
bool parallel_run(size_t threads, size_t count, ParallelJob *job, void *context, Error *error);

#endif
