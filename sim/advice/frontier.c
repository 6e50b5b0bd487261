#include "sim/advice/frontier.h"

#include "common/parallel.h"
#include "sim/advice/optimum.h"

#include <math.h>

typedef struct {
    FrontierPoint *points;
    const Survival *survival;
    Error errors[FRONTIER_POINTS];
} Tracing;

static void trace_point(void *context, size_t index, size_t worker)
{
    (void)worker;
    Tracing *tracing = context;
    FrontierPoint *point = &tracing->points[index];
    Optimum optimum;
    if (optimum_find(&optimum, tracing->survival, point->price, &tracing->errors[index]))
        point->optimal = survival_toll(tracing->survival, &optimum.policy);
    optimum_free(&optimum);
    tune_families(tracing->survival, point->price, true, point->tuned);
}

bool frontier_trace(FrontierPoint points[FRONTIER_POINTS], const Survival *survival, double price,
                    const Execution *execution, Error *error)
{
    for (int i = 0; i < FRONTIER_POINTS; i++)
        points[i].price = ldexp(price, i - FRONTIER_POINTS / 2);
    Tracing tracing = {.points = points, .survival = survival};
    parallel_run(execution->threads, FRONTIER_POINTS, trace_point, &tracing);
    for (size_t i = 0; i < FRONTIER_POINTS; i++) {
        if (tracing.errors[i].kind != ERROR_NONE) {
            *error = tracing.errors[i];
            return false;
        }
    }
    return true;
}
