/* Polly 8, for C#. Its own jitter follows a curve that is not ours, so ours is a DelayGenerator. */
#include "sim/targets/writing.h"

#include <inttypes.h>

enum { DAY = 86400 }; /* the most that its options accept, in seconds */

static bool is_built_in(const fibretry_policy *policy)
{
    const bool has_type = policy->family <= FIBRETRY_LINEAR ||
                          (policy->family == FIBRETRY_EXPONENTIAL && policy->factor == 2);
    return has_type && policy->jitter == FIBRETRY_JITTER_NONE &&
           cap_or_longest_ns(policy, 1e18) <= DAY * NS_PER_SECOND;
}

static void write_built_in(GString *out, const fibretry_policy *policy)
{
    static const char *const types[] = {[FIBRETRY_FIXED] = "Constant",
                                        [FIBRETRY_LINEAR] = "Linear",
                                        [FIBRETRY_EXPONENTIAL] = "Exponential"};
    g_string_append_printf(out,
                           "            BackoffType = DelayBackoffType.%s,\n            Delay = "
                           "TimeSpan.FromSeconds(%s),\n",
                           types[policy->family], in_seconds((double)policy->base_ns).text);
    if (policy->cap_ns != FIBRETRY_NEVER)
        g_string_append_printf(out, "            MaxDelay = TimeSpan.FromSeconds(%s),\n",
                               in_seconds((double)policy->cap_ns).text);
}

/* AttemptNumber counts from 0. */
static void write_nominal(GString *out, const fibretry_policy *policy)
{
    const Label base = in_seconds((double)policy->base_ns);
    const Label cap = in_seconds(cap_or_longest_ns(policy, 1e18));
    if (policy->family == FIBRETRY_FIXED) {
        g_string_append_printf(out, "                double delay = %s;\n", base.text);
    } else if (policy->family == FIBRETRY_LINEAR) {
        g_string_append_printf(
            out, "                double delay = Math.Min(%s * (args.AttemptNumber + 1.0), %s);\n",
            base.text, cap.text);
    } else if (policy->family == FIBRETRY_EXPONENTIAL) {
        g_string_append_printf(
            out,
            "                double delay = Math.Min(%s * Math.Pow(%s, args.AttemptNumber), %s);\n",
            base.text, in_digits(policy->factor).text, cap.text);
    } else {
        g_string_append(out, "                double[] delays = { ");
        for (uint64_t retry = 1, count = distinct_delays(policy); retry <= count; retry++)
            g_string_append_printf(out, "%s%s", retry > 1 ? ", " : "",
                                   in_seconds((double)fibretry_nominal_delay(policy, retry)).text);
        g_string_append(out,
                        " };\n                double delay = delays[Math.Min(args.AttemptNumber, "
                        "delays.Length - 1)];\n");
    }
}

static void write_generator(GString *out, const fibretry_policy *policy)
{
    const Symmetric jitter = symmetric_jitter(policy);
    g_string_append(out, "            DelayGenerator = static args =>\n            {\n");
    write_nominal(out, policy);
    if (policy->jitter == FIBRETRY_JITTER_ONCE) {
        g_string_append(
            out,
            "                delay *= args.AttemptNumber == 0 ? Random.Shared.NextDouble() : 1;\n");
    } else if (policy->jitter != FIBRETRY_JITTER_NONE) {
        g_string_append_printf(
            out, "                double low = %.15g * delay, high = %.15g * delay;\n",
            jitter.centre * (1 - jitter.spread), jitter.centre * (1 + jitter.spread));
        if (policy->jitter == FIBRETRY_JITTER_PERCENT && !policy->overshoot &&
            policy->cap_ns != FIBRETRY_NEVER)
            g_string_append_printf(out, "                high = Math.Min(high, %s);\n",
                                   in_seconds((double)policy->cap_ns).text);
        g_string_append(
            out, "                delay = low + (high - low) * Random.Shared.NextDouble();\n");
    }
    g_string_append(
        out, "                return new ValueTask<TimeSpan?>(TimeSpan.FromSeconds(delay));\n "
             "           },\n");
}

static void write_timeout(GString *out, GString *remarks, double seconds)
{
    if (seconds >= 0.01 && seconds <= DAY)
        g_string_append_printf(out, "        .AddTimeout(TimeSpan.FromSeconds(%s))\n",
                               in_seconds(seconds * NS_PER_SECOND).text);
    else if (seconds > 0)
        g_string_append_printf(
            remarks, "Its timeouts run from 10 ms to a day, so the one of %s is left out.\n",
            show_setting(seconds, ALL_DIGITS).text);
}

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    write_heading(out, "//", export);
    g_string_append(out, "using System;\nusing System.Threading.Tasks;\nusing Polly;\nusing "
                         "Polly.Retry;\n\npublic static class RetrySettings\n{\n"
                         "    public static readonly ResiliencePipeline Pipeline = new "
                         "ResiliencePipelineBuilder()\n");
    write_timeout(out, remarks, export->max_time);
    if (policy->retries > 0) {
        g_string_append(out, "        .AddRetry(new RetryStrategyOptions\n        {\n            "
                             "MaxRetryAttempts = ");
        if (policy->retries < INT32_MAX)
            g_string_append_printf(out, "%" PRIu64 ",\n", policy->retries);
        else
            g_string_append(out, "int.MaxValue,\n");
        (is_built_in(policy) ? write_built_in : write_generator)(out, policy);
        g_string_append(out, "        })\n");
    }
    write_timeout(out, remarks, export->attempt_time);
    g_string_append(out, "        .Build();\n}\n");
    g_string_append(remarks,
                    "Set ShouldHandle to the errors that are worth retrying, and pass Polly's "
                    "cancellation token to the call.\n");
}

const Target POLLY = {
    .name = "polly",
    .checked = CHECKED_BY_READING("Polly 8"),
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .longest = INT32_MAX / 1000.0, /* Task.Delay throws on a longer one */
    .write = write_settings,
};
