/* The seed, the threads and the progress bar that a study runs with. */
#ifndef SIM_MODEL_EXECUTION_H
#define SIM_MODEL_EXECUTION_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t seed;  /* fixes every result, whatever the threads */
    size_t threads; /* the most that may be used */

    /* May be NULL. Called on the caller's thread; `done` runs from `from` to `to`. */
    void (*progress)(const char *task, double done);
    const char *task;
    double from, to;
} Execution;

static inline void execution_progress(const Execution *execution, double share)
{
    if (execution->progress)
        execution->progress(execution->task,
                            execution->from + share * (execution->to - execution->from));
}

/* The execution for part `index` of `count` equal parts of the work. */
static inline Execution execution_part(const Execution *execution, const char *task, size_t index,
                                       size_t count)
{
    Execution part = *execution;
    const double width = (execution->to - execution->from) / (double)count;
    part.task = task;
    part.from = execution->from + width * (double)index;
    part.to = part.from + width;
    return part;
}

#endif
