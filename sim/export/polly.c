/* Polly 8, for C#. Its own jitter follows a curve that is not ours, so ours is a DelayGenerator. */
#include "sim/export/writing.h"

#include <inttypes.h>

enum { DAY = 86400 }; /* the most that its options accept, in seconds */

static bool is_built_in(const fibretry_policy *policy)
{
    const bool has_type = policy->family <= FIBRETRY_LINEAR ||
                          (policy->family == FIBRETRY_EXPONENTIAL && policy->factor == 2);
    return has_type && policy->jitter == FIBRETRY_JITTER_NONE &&
           cap_or_longest_ns(policy, 1e18) <= DAY * NS_PER_SECOND;
}

static void write_built_in(Text *out, const fibretry_policy *policy)
{
    static const char *const types[] = {[FIBRETRY_FIXED] = "Constant",
                                        [FIBRETRY_LINEAR] = "Linear",
                                        [FIBRETRY_EXPONENTIAL] = "Exponential"};
    text_format(out,
                "            BackoffType = DelayBackoffType.%s,\n            Delay = "
                "TimeSpan.FromSeconds(%s),\n",
                types[policy->family], in_seconds((double)policy->base_ns).text);
    if (policy->cap_ns != FIBRETRY_NEVER)
        text_format(out, "            MaxDelay = TimeSpan.FromSeconds(%s),\n",
                    in_seconds((double)policy->cap_ns).text);
}

/* AttemptNumber counts from 0. */
static void write_nominal(Text *out, const fibretry_policy *policy)
{
    const Label base = in_seconds((double)policy->base_ns);
    const Label cap = in_seconds(cap_or_longest_ns(policy, 1e18));
    if (policy->family == FIBRETRY_FIXED) {
        text_format(out, "                double delay = %s;\n", base.text);
    } else if (policy->family == FIBRETRY_LINEAR) {
        text_format(
            out, "                double delay = Math.Min(%s * (args.AttemptNumber + 1.0), %s);\n",
            base.text, cap.text);
    } else if (policy->family == FIBRETRY_EXPONENTIAL) {
        text_format(
            out,
            "                double delay = Math.Min(%s * Math.Pow(%s, args.AttemptNumber), %s);\n",
            base.text, in_digits(policy->factor).text, cap.text);
    } else {
        text_add(out, "                double[] delays = { ");
        for (uint64_t retry = 1, count = distinct_delays(policy); retry <= count; retry++)
            text_format(out, "%s%s", retry > 1 ? ", " : "",
                        in_seconds((double)fibretry_nominal_delay(policy, retry)).text);
        text_add(out, " };\n                double delay = delays[Math.Min(args.AttemptNumber, "
                      "delays.Length - 1)];\n");
    }
}

static void write_generator(Text *out, const fibretry_policy *policy)
{
    const Symmetric jitter = symmetric_jitter(policy);
    text_add(out, "            DelayGenerator = static args =>\n            {\n");
    write_nominal(out, policy);
    if (policy->jitter == FIBRETRY_JITTER_ONCE) {
        text_add(
            out,
            "                delay *= args.AttemptNumber == 0 ? Random.Shared.NextDouble() : 1;\n");
    } else if (policy->jitter != FIBRETRY_JITTER_NONE) {
        text_format(out, "                double low = %.15g * delay, high = %.15g * delay;\n",
                    jitter.centre * (1 - jitter.spread), jitter.centre * (1 + jitter.spread));
        if (policy->jitter == FIBRETRY_JITTER_PERCENT && !policy->overshoot &&
            policy->cap_ns != FIBRETRY_NEVER)
            text_format(out, "                high = Math.Min(high, %s);\n",
                        in_seconds((double)policy->cap_ns).text);
        text_add(out, "                delay = low + (high - low) * Random.Shared.NextDouble();\n");
    }
    text_add(out, "                return new ValueTask<TimeSpan?>(TimeSpan.FromSeconds(delay));\n "
                  "           },\n");
}

static void write_timeout(Text *out, Text *remarks, double seconds)
{
    if (seconds >= 0.01 && seconds <= DAY)
        text_format(out, "        .AddTimeout(TimeSpan.FromSeconds(%s))\n",
                    in_seconds(seconds * NS_PER_SECOND).text);
    else if (seconds > 0)
        text_format(remarks,
                    "Its timeouts run from 10 ms to a day, so the one of %s is left out.\n",
                    show_setting(seconds, ALL_DIGITS).text);
}

static void write_settings(const Export *export, Text *out, Text *remarks)
{
    const fibretry_policy *policy = &export->policy;
    write_heading(out, "//", export);
    text_add(out, "using System;\nusing System.Threading.Tasks;\nusing Polly;\nusing "
                  "Polly.Retry;\n\npublic static class RetrySettings\n{\n"
                  "    public static readonly ResiliencePipeline Pipeline = new "
                  "ResiliencePipelineBuilder()\n");
    write_timeout(out, remarks, export->max_time);
    if (policy->retries > 0) {
        text_add(out, "        .AddRetry(new RetryStrategyOptions\n        {\n            "
                      "MaxRetryAttempts = ");
        if (policy->retries < INT32_MAX)
            text_format(out, "%" PRIu64 ",\n", policy->retries);
        else
            text_add(out, "int.MaxValue,\n");
        (is_built_in(policy) ? write_built_in : write_generator)(out, policy);
        text_add(out, "        })\n");
    }
    write_timeout(out, remarks, export->attempt_time);
    text_add(out, "        .Build();\n}\n");
    text_add(remarks, "Set ShouldHandle to the errors that are worth retrying, and pass Polly's "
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
