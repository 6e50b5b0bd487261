#include "sim/advice/frontier.h"

#include "common/parallel.h"
#include "sim/advice/optimum.h"

#include <math.h>

static const double REFIT_STEP = 0.3;

typedef struct {
    FrontierPoint *points;
    const Objective *objective;
    const Point *tuned;
} Tracing;

static bool trace_point(void *context, size_t index, size_t worker, Error *error)
{
    (void)worker, (void)error;
    const Tracing *tracing = context;
    FrontierPoint *point = &tracing->points[index];
    Objective objective = *tracing->objective;
    objective.is_rough = true;
    point->price = objective.goal.price =
        ldexp(objective.goal.price, (int)index - FRONTIER_POINTS / 2);
    const Optimum optimum = optimum_find(&objective);
    point->optimal = objective_score(&objective, &optimum.policy).means;
    g_free(optimum.storage);
    for (size_t f = 0; f < TUNED_FAMILIES; f++) {
        Point tuned = tracing->tuned[f];
        tuned.scored.policy.jitter = FIBRETRY_JITTER_NONE;
        point_refit(&tuned, &objective, REFIT_STEP, COARSE_STEP / 2);
        point->tuned[f] = tuned.scored;
    }
    return true;
}

void frontier_trace(FrontierPoint points[FRONTIER_POINTS], const Objective *objective,
                    const Point tuned[TUNED_FAMILIES], const Execution *execution)
{
    parallel_run(execution->threads, FRONTIER_POINTS, trace_point,
                 &(Tracing){points, objective, tuned}, NULL);
}
