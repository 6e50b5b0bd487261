#include "policy.h"

static const fibretry_preset PRESETS[] = {
    {"grpc", "exponential:factor=1.6,cap=2m,jitter=20%,overshoot=yes",
     "grpc/grpc doc/connection-backoff.md; grpc/grpc-go 4793ad047",
     "This is the reconnect backoff of a channel; for failed calls, see grpc-retry. gRPC does not "
     "jitter its first delay. Its specification counts each delay from the start of the attempt, "
     "but grpc-go counts from the failure, as we do."},
    {"aws-standard", "exponential:cap=20s,jitter=full,retries=2",
     "boto/botocore 1.43.67, botocore/retries/standard.py",
     "This is the standard mode, which must be chosen: botocore's default is aws-legacy. For its "
     "retry quota, add budget=aws."},
    {"cenkalti", "exponential:base=500ms,factor=1.5,cap=1m,jitter=50%,overshoot=yes,deadline=15m",
     "cenkalti/backoff v4.3.0, exponential.go", ""},
    {"kubelet", "exponential:base=10s,cap=5m",
     "kubernetes/kubernetes 000d9543, pkg/kubelet/kubelet.go",
     "The kubelet's first restart is immediate, and these delays follow it. It also starts over "
     "when its last update is more than 10 minutes old."},
    {"curl", "exponential:cap=10m", "curl/curl 5c61e16869 (8.22.0-DEV), src/tool_operate.c",
     "curl has no default count; curl:retries=N is its --retry N."},
    {"sidekiq",
     "list:delays=15/16/31/96/271/640/1311/2416/4111/6576/10015/14656/20751/28576/38431/50640/"
     "65551/83536/104991/130336/160015/194496/234271/279856/331791,retries=25",
     "sidekiq/sidekiq v8.1.7, lib/sidekiq/job_retry.rb",
     "Sidekiq waits (k - 1)^4 + 15 s before retry k, and adds up to 10k s of jitter that is left "
     "out here."},
    {"envoy", "exponential:base=25ms,cap=250ms,jitter=full,retries=1",
     "envoyproxy/envoy 7c2c46cf, source/common/common/backoff_strategy.cc",
     "Envoy rounds each delay down to a millisecond."},
    {"linux-tcp", "exponential:base=200ms,cap=2m,retries=15,deadline=924.6s",
     "torvalds/linux 2612e3bb, net/ipv4/tcp_timer.c",
     "For established connections. 200 ms is the floor: the real first delay follows the "
     "round-trip time."},
    {"polly", "fixed:base=2s,retries=3",
     "App-vNext/Polly 173d6d1d (after 8.7.0), src/Polly.Core/Retry/RetryConstants.cs", ""},
    {"tenacity-exponential", "exponential:cap=none",
     "jd/tenacity c650fb4 (after 9.1.4), tenacity/wait.py",
     "This is wait_exponential; by default tenacity does not wait at all."},
    {"npm-retry", "exponential:cap=none,retries=10", "tim-kos/node-retry 0.13.1, lib/retry.js", ""},
    {"npm-backoff-fibonacci", "fibonacci:base=100ms,cap=10s",
     "MathieuTurcotte/node-backoff 2.5.0, lib/strategy/fibonacci.js", ""},
    {"python-backoff-fibo", "fibonacci:cap=none,jitter=full",
     "litl/backoff 2.2.1, backoff/_wait_gen.py", ""},
    {"backon-fibonacci", "fibonacci:cap=89s,retries=3",
     "Xuanwo/backon v1.5.2, backon/src/backoff/fibonacci.rs",
     "Its maximum is set to 60 s, but its delays level off at 89 s."},
    {"fbnotify", "fibonacci:start=3,cap=4181s",
     "the notifier of the article \"A retry mechanism and algorithm driven by Fibonacci numbers\"",
     "Its maximum is set to 3600 s, but its delays level off at 4181 s."},
    {"grpc-retry", "exponential:base=100ms,cap=1s,jitter=20%,overshoot=yes,retries=3",
     "grpc/proposal A6-client-retries.md, its example retryPolicy",
     "A typical retryPolicy for failed calls, not a default: gRPC applies none unless the service "
     "config has one. It allows at most five calls, and some versions jitter differently."},
    {"aws-legacy", "exponential:cap=none,jitter=full,retries=4",
     "boto/botocore 1.29.27, botocore/data/_retry.json and botocore/retryhandler.py",
     "This is botocore's default mode. DynamoDB makes 9 retries from 50 ms, without jitter."},
    {"aws-2026", "exponential:base=50ms,cap=20s,jitter=full,retries=2",
     "boto/botocore 0719e795, botocore/retries/standard.py",
     "The standard mode as revised in 2026. After throttling it starts from 1 s, and DynamoDB "
     "makes 3 retries from 25 ms. For its retry quota, add budget=aws-2026."},
    {"temporal", "exponential:cap=100s",
     "temporalio/temporal 1e3bb7df, common/retrypolicy/retry_policy.go",
     "For activities. Its cap is 100 times the first delay, so change the two together."},
    {"celery", "fixed:base=3m,retries=3", "celery/celery 5.2.6, celery/app/task.py",
     "With retry_backoff on, it is near exponential:cap=10m,jitter=full,retries=3."},
    {"istio", "exponential:base=25ms,cap=250ms,jitter=full,retries=2",
     "istio/istio 126806ab, pilot/pkg/networking/core/route/retry/retry.go",
     "For a route with no retries block. The delays are Envoy's, and there is no timeout."},
};

/* Sidekiq's formula for n = k - 1, as far as a delay fits 292 years, and saturated from there. */
#define DELAY(n) ((n) < 310 ? ((int64_t)(n) * (n) * (n) * (n) + 15) * FIBRETRY_SECOND : INT64_MAX)
#define DELAYS_4(n) DELAY(n), DELAY((n) + 1), DELAY((n) + 2), DELAY((n) + 3)
#define DELAYS_16(n) DELAYS_4(n), DELAYS_4((n) + 4), DELAYS_4((n) + 8), DELAYS_4((n) + 12)
#define DELAYS_64(n) DELAYS_16(n), DELAYS_16((n) + 16), DELAYS_16((n) + 32), DELAYS_16((n) + 48)

void fibretry_follow_sidekiq(fibretry_policy *policy)
{
    static const int64_t delays[] = {DELAYS_64(0), DELAYS_64(64), DELAYS_64(128), DELAYS_64(192),
                                     DELAYS_64(256)};
    const size_t most = sizeof delays / sizeof *delays;
    const uint64_t wanted = policy->retries > 25 ? policy->retries : 25;
    policy->delays_ns = delays;
    policy->delay_count = wanted < most ? (size_t)wanted : most;
}

const fibretry_preset *fibretry_preset_at(size_t index)
{
    return index < sizeof PRESETS / sizeof *PRESETS ? &PRESETS[index] : NULL;
}
