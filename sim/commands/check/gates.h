/* --max-calls and --max-time, by which `check` and `explain` fail a build. */
#ifndef SIM_COMMANDS_CHECK_GATES_H
#define SIM_COMMANDS_CHECK_GATES_H

#include "common/cli/options.h"
#include "common/units.h"
#include "sim/model/worst_case.h"

typedef struct {
    uint64_t max_calls; /* 0 for no gate */
    double max_time;    /* in seconds; likewise */
} Gates;

void gates_add_options(CommandLine *line, Gates *gates);

/* Fails with exit status 1, and says by how much, if the worst case can be above either. */
bool gates_pass(const Gates *gates, const WorstCase *worst, Error *error);

/* As a table shows them: "no limit" for infinity, and "over 292 years" where times saturate. */
Label show_calls(double calls);
Label show_longest(const WorstCase *worst);

#endif
