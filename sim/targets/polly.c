/* Polly 8, for C#. Its own jitter follows a curve that is not ours, so ours is a DelayGenerator. */
#include "sim/targets/writing.h"

#include <inttypes.h>

enum { DAY = 86400 }; /* the most that its options accept, in seconds */

static const Language CSHARP = {.indent = "        ",
                                .end = ";",
                                .declare = "double ",
                                .assign = " = ",
                                .min = "Math.Min",
                                .pow = "Math.Pow",
                                .random = "Random.Shared.NextDouble()",
                                .list = "new double[] { ",
                                .list_end = " }[(int)"};

static const char FAILURES[] =
    "using System;\n"
    "using System.IO;\n"
    "using System.Net.Http;\n"
    "using System.Net.Sockets;\n"
    "using System.Threading.Tasks;\n"
    "using Polly;\n"
    "using Polly.Timeout;\n"
    "\n"
    "public static class RetrySettings\n"
    "{\n"
    "    private static ValueTask<bool> IsTransient(Outcome<object> outcome) =>\n"
    "        new((outcome.Exception ?? outcome.Result) switch\n"
    "        {\n"
    "            HttpResponseMessage reply => (int)reply.StatusCode is 429 or 502 or 503 or 504,\n"
    "            HttpRequestException e => (int?)e.StatusCode is null or 429 or 502 or 503 or "
    "504,\n"
    "            TimeoutRejectedException or TimeoutException or SocketException => true,\n"
    "            TaskCanceledException { InnerException: TimeoutException } => true, // "
    "HttpClient\n"
    "            IOException { InnerException: SocketException } => true,\n"
    "            _ => false,\n"
    "        });\n"
    "\n"
    "    private static ValueTask<TimeSpan?> Wait(Outcome<object> outcome, int retry)\n"
    "    {\n"
    "        var header = (outcome.Result as HttpResponseMessage)?.Headers.RetryAfter;\n"
    "        var asked = header?.Delta ?? header?.Date - DateTimeOffset.UtcNow ?? TimeSpan.Zero;\n"
    "        return new(TimeSpan.FromSeconds(Math.Max(asked.TotalSeconds, 0) + Delay(retry)));\n"
    "    }\n"
    "\n"
    "    private static double Delay(double retry)\n"
    "    {\n";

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

static void write_settings(const Export *export, GString *out, GString *cautions)
{
    const fibretry_policy *policy = &export->policy;
    g_string_append(out, FAILURES);
    write_delay(out, &CSHARP, policy);
    g_string_append(out, "    }\n\n    public static readonly ResiliencePipeline Pipeline = new "
                         "ResiliencePipelineBuilder()\n");
    write_limit(out, "        .AddTimeout(TimeSpan.FromSeconds(", policy->max_time_ns, "))");
    if (policy->retries > 0)
        g_string_append_printf(
            out,
            "        .AddRetry(new()\n        {\n"
            "            MaxRetryAttempts = %s,\n"
            "            ShouldHandle = args => IsTransient(args.Outcome),\n"
            "            DelayGenerator = args => Wait(args.Outcome, args.AttemptNumber + 1),\n"
            "        })\n",
            policy->retries < INT32_MAX ? in_digits((double)policy->retries).text : "int.MaxValue");
    if (policy->breaker_percent > 0)
        g_string_append_printf(
            out,
            "        .AddCircuitBreaker(new()\n        {\n"
            "            FailureRatio = %.15g,\n"
            "            MinimumThroughput = %" PRIu64 ",\n"
            "            BreakDuration = TimeSpan.FromSeconds(%s),\n"
            "            ShouldHandle = args => IsTransient(args.Outcome),\n        })\n",
            policy->breaker_percent / 100, policy->breaker_window,
            in_seconds(policy->breaker_open_ns).text);
    write_limit(out, "        .AddTimeout(TimeSpan.FromSeconds(", policy->timeout_ns, "))");
    g_string_append(out, "        .Build();\n}\n");
    g_string_append(
        cautions,
        "Call RetrySettings.Pipeline.ExecuteAsync(async token => await client.GetAsync(url, "
        "token)). " WRAPPER_CAUTION
        "Return the response: EnsureSuccessStatusCode inside would lose its Retry-After.\n");
    if (policy->breaker_percent > 0)
        g_string_append(cautions,
                        "Polly's breaker judges the last 30 s of calls, not a count of them. With "
                        "fewer than MinimumThroughput in that time, it stays closed.\n");
}

const Target POLLY = {
    .name = "polly",
    .file_name = "RetrySettings.cs",
    .comment = "//",
    .checked = CHECKED_BY_READING("Polly 8"),
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .longest = INT32_MAX / 1000.0, /* Task.Delay throws on a longer one */
    .has_breaker = true,
    .shortest_timeout = 0.01,
    .longest_timeout = DAY,
    .adapt = adapt,
    .write = write_settings,
};
