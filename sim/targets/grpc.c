/* gRPC's retryPolicy, from gRFC A6. It counts calls, cuts them to five, and always adds ±20%. */
#include "sim/targets/writing.h"

#include <inttypes.h>

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    g_string_append(out, "{\n  \"methodConfig\": [{\n    \"name\": [{}]");
    if (export->max_time > 0)
        g_string_append_printf(out, ",\n    \"timeout\": \"%ss\"",
                               in_seconds(export->max_time * NS_PER_SECOND).text);
    if (policy->retries > 0)
        g_string_append_printf(
            out,
            ",\n    \"retryPolicy\": {\n      \"maxAttempts\": %" PRIu64
            ",\n      \"initialBackoff\": \"%ss\",\n      \"maxBackoff\": \"%ss\",\n      "
            "\"backoffMultiplier\": %s,\n      \"retryableStatusCodes\": [\"UNAVAILABLE\"]\n    }",
            policy->retries + 1, in_seconds((double)policy->base_ns).text,
            in_seconds(cap_or_longest_ns(policy, 1e18)).text, in_digits(growth_of(policy)).text);
    g_string_append(out, "\n  }]\n}\n");
    g_string_append(remarks,
                    "It applies to every method, so put the services that are safe to repeat in "
                    "\"name\". Older versions of the C core leave the first delay unjittered.\n");
    remark_on_timeout(remarks, export, "in the server or a proxy, and have it answer UNAVAILABLE");
}

const Target GRPC = {
    .name = "grpc",
    .checked = CHECKED_BY_RUNNING("grpcio 1.51"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_PERCENT),
    .only_percent = 20,
    .cap_rule = CAP_IS_PASSED,
    .unit_ns = FIBRETRY_MILLISECOND,
    .most_retries = 4,
    .write = write_settings,
};
