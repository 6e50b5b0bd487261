#include "sim/advice/frontier.h"

#include "common/parallel.h"
#include "sim/advice/optimum.h"

#include <math.h>

typedef struct {
    FrontierPoint *points;
    const Objective *objective;
} Tracing;

static bool trace_point(void *context, size_t index, size_t worker, Error *error)
{
    (void)worker, (void)error;
    const Tracing *tracing = context;
    FrontierPoint *point = &tracing->points[index];
    Objective objective = *tracing->objective;
    point->price = objective.goal.price =
        ldexp(objective.goal.price, (int)index - FRONTIER_POINTS / 2);
    const Optimum optimum = optimum_find(&objective);
    point->optimal = objective_score(&objective, &optimum.policy).means;
    g_free(optimum.storage);
    tune_families(&objective, true, point->tuned);
    return true;
}

bool frontier_trace(FrontierPoint points[FRONTIER_POINTS], const Objective *objective,
                    const Execution *execution, Error *error)
{
    return parallel_run(execution->threads, FRONTIER_POINTS, trace_point,
                        &(Tracing){points, objective}, error);
}
