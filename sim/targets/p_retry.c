/* p-retry, for JavaScript. `randomize` multiplies by 1 to 2: equal jitter on half the base. */
#include "sim/targets/writing.h"

static const char *adapt(fibretry_policy *policy)
{
    if (policy->jitter == FIBRETRY_JITTER_NONE || policy->base_ns >= 2 * FIBRETRY_MILLISECOND)
        return NULL;
    policy->base_ns = 2 * FIBRETRY_MILLISECOND;
    return "its shortest delay is 1 ms";
}

static void fill(Fields *fields, const Export *export)
{
    field_time(fields, "SHORTEST", fibretry_delay_window(&export->policy, 1).low_ns);
}

const Target P_RETRY = {
    .name = "p-retry",
    .file_name = "retry-policy.mjs",
    .comment = "//",
    .no_limit = "Infinity",
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_NONE) | BIT(FIBRETRY_JITTER_EQUAL),
    .cap_rule = CAP_CUTS_JITTER,
    .unit_ns = FIBRETRY_MILLISECOND,
    .longest = INT32_MAX / 1000.0, /* setTimeout turns a longer one into 1 ms */
    .longest_timeout = INT32_MAX / 1000.0,
    .adapt = adapt,
    .fill = fill,
};
