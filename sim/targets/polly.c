/* Polly 8, for C#. Its own jitter follows a curve that is not ours, so ours is a DelayGenerator. */
#include "sim/targets/writing.h"

enum { DAY = 86400 }; /* the most that its options accept, in seconds */

static const char *adapt(fibretry_policy *policy)
{
    const int64_t open_ns =
        CLAMP(policy->breaker_open_ns, FIBRETRY_SECOND / 2, DAY * FIBRETRY_SECOND);
    if (policy->breaker_percent == 0 ||
        (policy->breaker_window > 1 && open_ns == policy->breaker_open_ns))
        return NULL;
    policy->breaker_window = MAX(policy->breaker_window, 2);
    policy->breaker_open_ns = open_ns;
    return "its breaker counts 2 calls or more, and opens for 500 ms to a day";
}

static void fill(Fields *fields, const Export *export)
{
    field_number(fields, "BREAKER_SHARE", export->policy.breaker_percent / 100);
    if (export->policy.retries >= INT32_MAX)
        field_text(fields, "RETRIES", NULL);
}

const Target POLLY = {
    .name = "polly",
    .file_name = "RetrySettings.cs",
    .comment = "//",
    .no_limit = "int.MaxValue",
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .longest = INT32_MAX / 1000.0, /* Task.Delay throws on a longer one */
    .has_breaker = true,
    .shortest_timeout = 0.01,
    .longest_timeout = DAY,
    .adapt = adapt,
    .fill = fill,
};
