/* p-retry, for JavaScript. `randomize` multiplies by 1 to 2 before the cap: equal jitter on half
 * the base. */
#include "sim/targets/writing.h"

#include <inttypes.h>

static const char *adapt(fibretry_policy *policy)
{
    if (policy->jitter == FIBRETRY_JITTER_NONE || policy->base_ns >= 2 * FIBRETRY_MILLISECOND)
        return NULL;
    policy->base_ns = 2 * FIBRETRY_MILLISECOND;
    return "its shortest delay is 1 ms";
}

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    const bool is_random = policy->jitter != FIBRETRY_JITTER_NONE;
    write_heading(out, "//", export);
    if (policy->retries == FIBRETRY_UNLIMITED)
        g_string_append(out, "export const retryOptions = {\n  retries: Infinity,\n");
    else
        g_string_append_printf(out, "export const retryOptions = {\n  retries: %" PRIu64 ",\n",
                               policy->retries);
    g_string_append_printf(
        out, "  minTimeout: %s,\n  factor: %s,\n  maxTimeout: %s,\n  randomize: %s,\n};\n",
        in_milliseconds((double)policy->base_ns / (is_random ? 2 : 1)).text,
        in_digits(growth_of(policy)).text,
        policy->cap_ns == FIBRETRY_NEVER ? "Infinity"
                                         : in_milliseconds((double)policy->cap_ns).text,
        is_random ? "true" : "false");
    g_string_append(remarks,
                    "Call pRetry(run, retryOptions), and throw an AbortError for what is not "
                    "worth retrying. It rounds each delay to 1 ms.\n");
    remark_on_timeout(remarks, export,
                      "on the call inside, as in fetch(url, {signal: AbortSignal.timeout(...)})");
}

const Target P_RETRY = {
    .name = "p-retry",
    .checked = CHECKED_BY_RUNNING("p-retry 7.1"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_NONE) | BIT(FIBRETRY_JITTER_EQUAL),
    .cap_rule = CAP_CUTS_JITTER,
    .unit_ns = FIBRETRY_MILLISECOND,
    .longest = INT32_MAX / 1000.0, /* setTimeout turns a longer one into 1 ms */
    .adapt = adapt,
    .write = write_settings,
};
