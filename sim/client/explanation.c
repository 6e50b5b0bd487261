#include "sim/client/explanation.h"

#include "sim/model/walk.h"

#include <math.h>

bool explanation_work_out(Explanation *explanation, const Execution *execution, Error *error)
{
    const Calls *calls = &explanation->calls;
    layers_work_out(explanation->layers, explanation->policies, explanation->count,
                    calls->attempt_time);
    explanation->means = UNKNOWN_MEANS;
    for (size_t i = 0; i <= ELAPSED_STEPS; i++)
        explanation->elapsed.quantiles[i] = NAN;
    if (explanation->count > 1 || explanation->scenario_count == 0)
        return true;

    Part parts[MOST_SCENARIOS];
    for (size_t s = 0; s < explanation->scenario_count; s++)
        parts[s] =
            (Part){1 / (double)explanation->scenario_count, explanation->scenarios[s].recovery};
    const Evaluator evaluator = {.parts = parts,
                                 .part_count = explanation->scenario_count,
                                 .sampling = execution,
                                 .calls = *calls,
                                 .effort = 2};
    const Policy *policy = &explanation->policies[0];
    return walk_check(policy, calls->attempt_time, error) &&
           evaluate(&evaluator, &policy->rule, &explanation->means, error) &&
           evaluate_elapsed(&evaluator, &policy->rule, &explanation->elapsed, error);
}
