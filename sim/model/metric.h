/* What is measured about one client. N is the retry that succeeds, t(N) its time. */
#ifndef SIM_MODEL_METRIC_H
#define SIM_MODEL_METRIC_H

#include "fib/retry/fibretry.h"
#include "sim/model/recovery.h"

typedef enum {
    METRIC_COST,             /* N (t(N) - t(N-1)) */
    METRIC_COST_AT_RECOVERY, /* N (T - t(N-1)) */
    METRIC_COST_LAG,         /* N (t(N) - T) */
    METRIC_RETRIES,          /* N */
    METRIC_LAG,              /* t(N) - T */
    METRIC_COUNT
} Metric;

const char *metric_name(Metric metric);

/* How a policy fares, by whichever method. Times are in seconds, and NaN is unknown. */
typedef struct {
    double mean[METRIC_COUNT]; /* over the calls that succeed */
    double gave_up;            /* the share that do not */
    double retries_made;       /* by all calls, those included */
} Means;

extern const Means UNKNOWN_MEANS;

/* A heavy tail can leave a metric without a usable variance, or without a mean. */
typedef enum { TAIL_LIGHT, TAIL_INFINITE_VARIANCE, TAIL_INFINITE_MEAN } Tail;

Tail metric_tail(Metric metric, const fibretry_policy *policy, const Recovery *recovery);

#endif
