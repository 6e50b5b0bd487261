/* resilience4j, as Spring Boot configures it. It counts calls, and applies its cap after the
 * jitter. */
#include "sim/targets/writing.h"

#include <inttypes.h>

static const char *adapt(fibretry_policy *policy)
{
    const int64_t unit_ns = 4 * FIBRETRY_MILLISECOND;
    if (policy->jitter == FIBRETRY_JITTER_PERCENT && policy->jitter_percent == 100) {
        policy->jitter_percent = 99;
        return "its jitter is below 100%";
    }
    if (policy->jitter != FIBRETRY_JITTER_EQUAL || policy->base_ns % unit_ns == 0)
        return NULL;
    policy->base_ns = policy->base_ns < unit_ns ? unit_ns : policy->base_ns / unit_ns * unit_ns;
    return "equal jitter is centred on 3/4 of the base, which must be whole milliseconds";
}

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    const Symmetric jitter = symmetric_jitter(policy);
    write_heading(out, "#", export);
    g_string_append_printf(
        out,
        "resilience4j:\n  retry:\n    instances:\n      backend:\n        maxAttempts: %" PRIu64
        "\n        waitDuration: %sms\n",
        counted_retries(policy, remarks) + 1,
        in_milliseconds(jitter.centre * (double)policy->base_ns).text);
    if (policy->family == FIBRETRY_EXPONENTIAL)
        g_string_append_printf(
            out,
            "        enableExponentialBackoff: true\n        exponentialBackoffMultiplier: %s\n",
            in_digits(policy->factor).text);
    if (policy->family == FIBRETRY_EXPONENTIAL && policy->cap_ns != FIBRETRY_NEVER)
        g_string_append_printf(out, "        exponentialMaxWaitDuration: %sms\n",
                               in_milliseconds((double)policy->cap_ns).text);
    if (jitter.spread > 0)
        g_string_append_printf(
            out, "        enableRandomizedWait: true\n        randomizedWaitFactor: %s\n",
            in_digits(jitter.spread).text);
    g_string_append(remarks,
                    "Rename `backend`, and list the errors that are worth retrying in "
                    "retryExceptions. It cuts each delay to whole milliseconds before it "
                    "works out the next, so a base of a few milliseconds grows too slowly.\n");
    remark_on_timeout(remarks, export,
                      "on the HTTP client, or with a TimeLimiter inside the Retry");
}

const Target RESILIENCE4J = {
    .name = "resilience4j",
    .checked = CHECKED_BY_READING("resilience4j 2"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters =
        BIT(FIBRETRY_JITTER_NONE) | BIT(FIBRETRY_JITTER_EQUAL) | BIT(FIBRETRY_JITTER_PERCENT),
    .cap_rule = CAP_CUTS_JITTER,
    .unit_ns = FIBRETRY_MILLISECOND,
    .adapt = adapt,
    .write = write_settings,
};
