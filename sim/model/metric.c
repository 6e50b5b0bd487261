#include "sim/model/metric.h"

#include "sim/model/walk.h"

#include <math.h>

const Means UNKNOWN_MEANS = {{NAN, NAN, NAN, NAN, NAN}, NAN, NAN};

const char *metric_name(Metric metric)
{
    static const char *const names[METRIC_COUNT] = {"cost", "cost_at_recovery", "cost_lag",
                                                    "retries", "lag"};
    return names[metric];
}

/* The power of the elapsed time that a delay grows as: 0 with a cap, 1/2 if linear, or else 1. */
static double delay_growth(const fibretry_policy *policy)
{
    if (policy->cap_ns != FIBRETRY_NEVER ||
        fibretry_delay_window(policy, UINT64_MAX).high_ns < INT64_MAX)
        return 0;
    return policy->family == FIBRETRY_LINEAR ? 0.5 : 1;
}

Tail metric_tail(Metric metric, const fibretry_policy *policy, const Recovery *recovery)
{
    if (policy_can_give_up(policy))
        return TAIL_LIGHT;
    const double index = recovery_tail_index(recovery);
    if (metric == METRIC_LAG) /* at most one delay, so it always has a mean */
        return index <= 2 * delay_growth(policy) ? TAIL_INFINITE_VARIANCE : TAIL_LIGHT;
    if (index <= 1)
        return TAIL_INFINITE_MEAN;
    const double growth = metric == METRIC_RETRIES ? 1 - delay_growth(policy) : 1;
    return index <= 2 * growth ? TAIL_INFINITE_VARIANCE : TAIL_LIGHT;
}
