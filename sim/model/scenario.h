#ifndef SIM_MODEL_SCENARIO_H
#define SIM_MODEL_SCENARIO_H

#include "sim/model/recovery.h"

enum { MOST_POLICIES = 64, MOST_SCENARIOS = 64 }; /* in one study */

/* A recovery distribution under the name that the user gave it: a spec, or a history's path. */
typedef struct {
    const char *name;
    Recovery recovery;
    double weight;   /* where scenarios are mixed */
    char label[256]; /* for people: "outages up to 10 min" */
} Scenario;

#endif
