/* What `fibsim explain` says: the worst case of each layer, and how a single one fares. */
#ifndef SIM_COMMANDS_EXPLAIN_REPORT_H
#define SIM_COMMANDS_EXPLAIN_REPORT_H

#include "sim/client/evaluate.h"
#include "sim/commands/findings.h"
#include "sim/model/scenario.h"
#include "sim/model/worst_case.h"

typedef struct {
    const Policy *policies; /* the outermost first */
    size_t count;
    Evaluator evaluator; /* has no parts if no outages were given */

    WorstCase layers[MOST_POLICIES];
    Means means; /* unknown without outages, or with several layers */
    Elapsed elapsed;
} Explanation;

void explain_findings(const Explanation *explanation, Findings *findings);
void explain_illustrate(const void *subject, const Findings *findings, Report *report);

#endif
