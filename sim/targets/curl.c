/* curl's --retry: a fixed delay, or its own doubling from 1 s to 10 min. */
#include "sim/targets/writing.h"

#include "sim/model/walk.h"

#include <math.h>

static const char *adapt(fibretry_policy *policy)
{
    static const int64_t CAP_NS = 600 * FIBRETRY_SECOND;
    fibretry_policy own = *policy;
    own.base_ns = FIBRETRY_SECOND;
    own.cap_ns = CAP_NS;
    if (policy->family == FIBRETRY_FIXED ||
        (policy->base_ns == own.base_ns && fibretry_nominal_delay(policy, policy->retries) ==
                                               fibretry_nominal_delay(&own, policy->retries)))
        return NULL;
    *policy = own;
    return "its growing delays always run from 1 s to 10 min";
}

/* --retry-max-time, in seconds. It is there to refuse a Retry-After that leaves no time. */
static double last_start(const Export *export)
{
    const fibretry_policy *policy = &export->policy;
    const double max_time = fmin((double)policy->max_time_ns / NS_PER_SECOND,
                                 export->max_time > 0 ? export->max_time : HUGE_VAL);
    return floor(max_time - policy_attempt_time(policy, export->attempt_time));
}

static void fill(Fields *fields, const Export *export)
{
    const fibretry_policy *policy = &export->policy;
    const bool has_timeout = policy->timeout_ns != FIBRETRY_NEVER;
    const bool writes_file = has_timeout && policy->retries > 0;
    g_autoptr(GString) more = g_string_new("");
    if (policy->family == FIBRETRY_FIXED && policy->retries > 0)
        g_string_append_printf(more, " --retry-delay %s", in_seconds(policy->base_ns).text);
    if (has_timeout)
        g_string_append_printf(more, " --max-time %s", in_seconds(policy->timeout_ns).text);
    if (last_start(export) >= 1 && last_start(export) <= CURL.longest)
        g_string_append_printf(more, " --retry-max-time %.0f", last_start(export));
    if (writes_file)
        g_string_append(more, " --output curl-response.body --remove-on-error");
    field_text(fields, "MORE", more->str);
    field_flag(fields, "WRITES_FILE", writes_file);
    field_flag(fields, "HAS_FRACTION", policy->base_ns % FIBRETRY_SECOND != 0);
}

const Target CURL = {
    .name = "curl",
    .file_name = "curl-options.txt",
    .hazard = "repeats any request after a timeout or a 5xx, even a POST that was carried out; add "
              "--idempotent if yours is safe to repeat, as a GET is",
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_NONE),
    .only_factor = 2,
    .unit_ns = FIBRETRY_MILLISECOND,
    .older_unit_ns = FIBRETRY_SECOND,
    .longest = INT32_MAX / 1000.0,
    .lacks_max_time = true,
    .longest_timeout = INT32_MAX / 1000.0,
    .adapt = adapt,
    .fill = fill,
};
