/* How an engine may spend its time, and how it reports on that. */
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
} Engine;

static inline void engine_progress(const Engine *engine, double share)
{
    if (engine->progress)
        engine->progress(engine->task, engine->from + share * (engine->to - engine->from));
}

/* The engine for part `index` of `count` equal parts of the work. */
static inline Engine engine_part(const Engine *engine, const char *task, size_t index, size_t count)
{
    Engine part = *engine;
    const double width = (engine->to - engine->from) / (double)count;
    part.task = task;
    part.from = engine->from + width * (double)index;
    part.to = part.from + width;
    return part;
}

#endif
