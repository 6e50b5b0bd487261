/* curl's --retry: a fixed number of seconds, or its own doubling from 1 s to 10 min. */
#include "sim/targets/writing.h"

#include <inttypes.h>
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

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    g_string_append_printf(out, "--fail --retry %" PRIu64 " --retry-connrefused",
                           counted_retries(policy, remarks));
    if (policy->family == FIBRETRY_FIXED && policy->retries > 0)
        g_string_append_printf(out, " --retry-delay %s", in_seconds((double)policy->base_ns).text);
    if (export->attempt_time > 0)
        g_string_append_printf(out, " --max-time %s",
                               in_seconds(export->attempt_time * NS_PER_SECOND).text);
    if (export->max_time >=
        export->attempt_time + 1) /* it refuses a Retry-After that would pass this */
        g_string_append_printf(out, " --retry-max-time %.0f",
                               floor(export->max_time - export->attempt_time));
    g_string_append(out, "\n");
    g_string_append(remarks,
                    "Add the URL. It retries timeouts, refused connections and the statuses 408, "
                    "429, 500, 502, 503 and 504; a Retry-After replaces the delay.\n");
}

const Target CURL = {
    .name = "curl",
    .checked = CHECKED_BY_RUNNING("curl 7.88"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_NONE),
    .only_factor = 2,
    .unit_ns = FIBRETRY_SECOND,
    .longest = INT32_MAX / 1000.0,
    .adapt = adapt,
    .write = write_settings,
};
