/* The most calls and the longest time that one request can cost while a service fails. */
#ifndef SIM_MODEL_WORST_CASE_H
#define SIM_MODEL_WORST_CASE_H

#include "sim/model/policy.h"

/* Times are in seconds, and no bound is infinity. Budgets and breakers are left out. */
typedef struct {
    double calls;         /* the most that reach the service */
    double longest;       /* from the first attempt's start to the last one's end */
    double attempts;      /* the most that this layer makes itself */
    double slow_attempts; /* the same, if each takes `attempt_time` */
    double attempt_time;  /* one of them at its longest; 0 if nothing says */
    bool is_waits_alone;  /* nothing limits an attempt, so `longest` counts only the waits */
    bool saturates;       /* `longest` is past 292 years, where the library's delays stop growing */
} WorstCase;

/* An attempt takes at most the timeout and `attempt_time`: 0 if unknown, or FAILS_AT_ONCE. */
WorstCase worst_case(const fibretry_policy *policy, double attempt_time);

/* The same for a call into each layer. The outermost comes first, and each retries the next. */
void worst_case_of_layers(WorstCase *layers, const Policy *policies, size_t count,
                          double attempt_time);

#endif
