/* What `fibsim explain` finds: the worst case of each layer, and how a single one fares. */
#ifndef SIM_CLIENT_EXPLANATION_H
#define SIM_CLIENT_EXPLANATION_H

#include "sim/client/evaluate.h"
#include "sim/client/layers.h"
#include "sim/model/scenario.h"

typedef struct {
    const Policy *policies; /* the outermost first */
    size_t count;
    const Scenario *scenarios; /* mixed in equal shares; there may be none */
    size_t scenario_count;
    Calls calls;

    Layer layers[MOST_POLICIES];
    Means means; /* unknown without a scenario, or with several layers */
    Elapsed elapsed;
} Explanation;

bool explanation_work_out(Explanation *explanation, const Execution *execution, Error *error);

#endif
