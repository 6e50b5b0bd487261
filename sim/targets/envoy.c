/* A route of Envoy's. Its delays double, with full jitter, and the route's timeout covers every
 * retry. */
#include "sim/targets/writing.h"

#include <inttypes.h>

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    write_heading(out, "#", export);
    g_string_append_printf(
        out, "timeout: %ss%s\n", in_seconds(export->max_time * NS_PER_SECOND).text,
        export->max_time > 0 ? "" : "  # none; the default of 15 s would cut the retries short");
    g_string_append_printf(
        out, "retry_policy:\n  retry_on: 5xx,reset,connect-failure\n  num_retries: %" PRIu64 "\n",
        counted_retries(policy, remarks));
    if (export->attempt_time > 0)
        g_string_append_printf(out, "  per_try_timeout: %ss\n",
                               in_seconds(export->attempt_time * NS_PER_SECOND).text);
    g_string_append_printf(
        out, "  retry_back_off:\n    base_interval: %ss\n    max_interval: %ss\n",
        in_seconds((double)policy->base_ns).text, in_seconds(cap_or_longest_ns(policy, 1e18)).text);
    g_string_append(remarks,
                    "Put it under the route's `route:`, and check retry_on. By default a "
                    "cluster's circuit breaker allows only 3 retries at a time, and "
                    "stream_idle_timeout ends a request that has had no answer for 5 minutes.\n");
}

const Target ENVOY = {
    .name = "envoy",
    .checked = CHECKED_BY_READING("Envoy"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_FULL),
    .only_factor = 2,
    .unit_ns = FIBRETRY_MILLISECOND,
    .write = write_settings,
};
