/* Everything that `fibsim run` finds. */
#ifndef SIM_COMPARE_RUN_H
#define SIM_COMPARE_RUN_H

#include "sim/compare/families.h"
#include "sim/compare/sweeps.h"

typedef struct {
    Comparison comparison;
    bool has_own_policies; /* the user's, where the default ones test the article's guess */
    const char *inputs;    /* the user's outages, as options for another command */
    Families *families;    /* NULL but in the default study */
    Curves *curves;
} Run;

#endif
