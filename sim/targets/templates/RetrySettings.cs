// Call RetrySettings.Pipeline.ExecuteAsync(async token => await client.GetAsync(url, token)).
// It retries connection errors, timeouts and the statuses 429 and 502 to 504, and adds a server's
// Retry-After to the delay. Such a call may have been carried out, so use it only on one that is
// safe to repeat.
// Return the response: EnsureSuccessStatusCode inside would lose its Retry-After.
#if BREAKER
// Polly's breaker judges the last 30 s of calls, not a count of them. With fewer than
// MinimumThroughput in that time, it stays closed.
#endif
// Checked against the source of Polly 8 only, and not by running it.

using System;
using System.IO;
using System.Net.Http;
using System.Net.Sockets;
using System.Threading.Tasks;
using Polly;
using Polly.Timeout;

public static class RetrySettings
{
    private static ValueTask<bool> IsTransient(Outcome<object> outcome) =>
        new((outcome.Exception ?? outcome.Result) switch
        {
            HttpResponseMessage reply => (int)reply.StatusCode is 429 or 502 or 503 or 504,
            HttpRequestException e => (int?)e.StatusCode is null or 429 or 502 or 503 or 504,
            TimeoutRejectedException or TimeoutException or SocketException => true,
            TaskCanceledException { InnerException: TimeoutException } => true, // HttpClient
            IOException { InnerException: SocketException } => true,
            _ => false,
        });

    private static ValueTask<TimeSpan?> Wait(Outcome<object> outcome, int retry)
    {
        var header = (outcome.Result as HttpResponseMessage)?.Headers.RetryAfter;
        var asked = header?.Delta ?? header?.Date - DateTimeOffset.UtcNow ?? TimeSpan.Zero;
        return new(TimeSpan.FromSeconds(Math.Max(asked.TotalSeconds, 0) + Delay(retry)));
    }

    private static double Delay(double retry)
    {
#if FIXED
        double delay = __BASE__;
#endif
#if LINEAR
        double delay = __BASE__ * retry;
#endif
#if EXPONENTIAL
        double delay = __BASE__ * Math.Pow(__FACTOR__, Math.Min(retry, __LAST__) - 1);
#endif
#if LISTED
        double delay = new double[] { __DELAYS__ }[(int)(Math.Min(retry, __LAST__)) - 1];
#else
#if CAP
        delay = Math.Min(delay, __CAP__);
#endif
#endif
#if RANDOM
        double low = __LOW__ * delay;
        double high = __HIGH__ * delay;
#if JITTERS_ONCE
        low *= Math.Min(retry - 1, 1);
#endif
#if CAPS_JITTER
        high = Math.Min(high, __CAP__);
#endif
        return low + (high - low) * Random.Shared.NextDouble();
#else
        return delay;
#endif
    }

    public static readonly ResiliencePipeline Pipeline = new ResiliencePipelineBuilder()
#if MAX_TIME
        .AddTimeout(TimeSpan.FromSeconds(__MAX_TIME__))
#endif
#if DOES_RETRY
        .AddRetry(new()
        {
            MaxRetryAttempts = __RETRIES__,
            ShouldHandle = args => IsTransient(args.Outcome),
            DelayGenerator = args => Wait(args.Outcome, args.AttemptNumber + 1),
        })
#endif
#if BREAKER
        .AddCircuitBreaker(new()
        {
            FailureRatio = __BREAKER_SHARE__,
            MinimumThroughput = __BREAKER_WINDOW__,
            BreakDuration = TimeSpan.FromSeconds(__BREAKER_OPEN__),
            ShouldHandle = args => IsTransient(args.Outcome),
        })
#endif
#if TIMEOUT
        .AddTimeout(TimeSpan.FromSeconds(__TIMEOUT__))
#endif
        .Build();
}
