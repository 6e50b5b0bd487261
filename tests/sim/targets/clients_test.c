/* What Istio, Envoy, gRPC and resilience4j make of their settings, by their sources. */
#include "sim/targets/reading/files.h"

#include <criterion/criterion.h>

/* Of the file's last entry. An empty spec is none, and rules have a letter each. */
typedef struct {
    const char *text, *spec, *rules;
} Case;

static void assert_cases(const Case *cases, size_t count)
{
    static const char letters[] = {
        [RULE_INVALID] = 'V', [RULE_IGNORED] = 'I', [RULE_CUT_SHORT] = 'C', [RULE_UNREAD] = 'U'};
    for (const Case *c = cases; c < cases + count; c++) {
        g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
        Error error = {0};
        const char *path =
            g_str_has_prefix(c->text, "resilience4j.retry.") ? "a.properties" : "a.yml";
        cr_assert(settings_parse(entries, path, c->text, &error), "%s", error.message);
        cr_assert_gt(entries->len, 0, "%s", c->text);
        const Entry *entry = entries->pdata[entries->len - 1];
        g_autoptr(GString) rules = g_string_new("");
        for (Rule rule = 0; rule < COUNT_OF(letters); rule++)
            if (letters[rule] && entry_has(entry, rule))
                g_string_append_c(rules, letters[rule]);
        const char *spec = entry->policy.spec ? entry->policy.spec : "";
        cr_expect_str_eq(spec, c->spec, "%s\ngave %s", c->text, spec);
        cr_expect_str_eq(rules->str, c->rules, "%s\ngave %s", c->text, rules->str);
    }
}

#define ISTIO(route)                                                                               \
    "{apiVersion: networking.istio.io/v1, kind: VirtualService, spec: {http: [{route: [], " route  \
    "}]}}"
#define ENVOY(action) "routes: [{match: {prefix: /}, route: {" action "}}]"
#define GRPC(more)                                                                                 \
    "methodConfig: [{name: [{service: a}], retryPolicy: {initialBackoff: 1s, maxBackoff: "         \
    "4s, " more "}}]"
#define RETRY(module) "resilience4j.retry: {" module "}"

Test(clients, istio)
{
    static const Case cases[] = {
        {ISTIO("retries: {attempts: 0}"), "exponential:base=25ms,cap=250ms,jitter=full,retries=0",
         ""},
        {ISTIO("retries: {attempts: 3, backoff: 1s, retryOn: \"reset,503\"}"),
         "exponential:cap=10s,jitter=full,retries=3", ""},
        {ISTIO("fault: {abort: {httpStatus: 503}}, retries: {attempts: 1}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=1", ""},
        {ISTIO("retries: {attempts: 3, timeout: 1s}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=3", "I"},
        {ISTIO("retry: {attempts: 5}"), "exponential:base=25ms,cap=250ms,jitter=full,retries=2",
         "I"},
        {ISTIO("retries: {perTryTimeout: 1s}"), "", "V"},
        {ISTIO("retries: {attempts: 3, retryOn: \"5xx, reset\"}"), "", "V"},
        {ISTIO("retries: {attempts: 3, perTryTimeout: 2}"), "", "V"},
        {ISTIO("timeout: 0s"), "", "V"},
        {ISTIO("retries: {attempts: \"${N}\", retryOn: 5xx}"), "", "U"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

Test(clients, envoy)
{
    static const Case cases[] = {
        {ENVOY("retry_policy: {retry_on: \"5xx, reset\"}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=1,max-time=15s", ""},
        {ENVOY("timeout: {seconds: 9}, retryPolicy: {retryOn: 5xx, numRetries: 3}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=3,max-time=9s", ""},
        {"retry_policy: {retry_on: 5xx, num_retries: 7}\nroutes: [{match: {}, route: {timeout: "
         "0s}}]",
         "exponential:base=25ms,cap=250ms,jitter=full,retries=7", ""},
        {"retry_policy: {num_retries: 7}\nroutes: [{match: {}, route: {retry_policy: {retry_on: "
         "5xx}}}]",
         "exponential:base=25ms,cap=250ms,jitter=full,retries=1,max-time=15s", ""},
        {ENVOY("retry_policy: {num_retries: 3}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=0,max-time=15s", "I"},
        {ENVOY("retry_policy: {retry_on: \"reset,503\"}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=1,max-time=15s", "I"},
        {ENVOY("retry_policy: {retry_on: reset, retriable_status_codes: [503]}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=1,max-time=15s", "I"},
        {ENVOY("retry_policy: {retry_on: 5xx, num_retries: 3, per_try_timeout: 5s}"),
         "exponential:base=25ms,cap=250ms,jitter=full,retries=3,timeout=5s,max-time=15s", "C"},
        {ENVOY("retry_policy: {retry_on: 5xx, max_retries: 3}"), "", "V"},
        {ENVOY("retry_policy: {retry_on: 5xx, per_try_timeout: 500ms}"), "", "V"},
        {ENVOY("retry_policy: {retry_on: 5xx, retry_back_off: {max_interval: 1s}}"), "", "V"},
        {ENVOY("retry_policy: {retry_on: 5xx, retry_back_off: {base_interval: 2s, max_interval: "
               "1s}}"),
         "", "V"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

Test(clients, grpc)
{
    static const Case cases[] = {
        {GRPC("maxAttempts: 3, backoffMultiplier: 2, retryableStatusCodes: [14, aborted]"),
         "exponential:cap=4s,jitter=20%,overshoot=yes,retries=2", ""},
        {GRPC("maxAttempts: 3, backoffMultiplier: 0.5, retryableStatusCodes: [14]"),
         "fixed:jitter=20%,retries=2", ""},
        {GRPC("maxAttempts: 1, backoffMultiplier: 2, retryableStatusCodes: [14]"), "", "V"},
        {GRPC("maxAttempts: 3, backoffMultiplier: 0, retryableStatusCodes: [14]"), "", "V"},
        {GRPC("maxAttempts: 3, backoffMultiplier: 2, retryableStatusCodes: []"), "", "V"},
        {GRPC("maxAttempts: 3, backoffMultiplier: 2, retryableStatusCodes: [503]"), "", "V"},
        {"methodConfig: [{name: [{service: a}, {service: a}]}]", "", "V"},
        {"methodConfig: [{name: [{method: b}]}]", "", "V"},
        {"{methodConfig: [{name: [{}]}], retryThrottling: {maxTokens: 1001, tokenRatio: 1}}", "",
         "V"},
        {"methodConfig: [{name: [{}], hedgingPolicy: {maxAttempts: 2}}]", "", "U"},
    };
    assert_cases(cases, COUNT_OF(cases));
}

Test(clients, resilience4j)
{
    static const Case cases[] = {
        {RETRY("configs: {default: {max_attempts: 2, waitDuration: PT1M}}"),
         "fixed:base=1m,retries=1", ""},
        {RETRY("backends: {a: {waitDuration: 2s, enableExponentialBackoff: yes, "
               "enableRandomizedWait: true}}"),
         "exponential:base=2s,factor=1.5,cap=none,jitter=50%,retries=2", ""},
        {RETRY("configs: {default: {enableExponentialBackoff: true, exponentialBackoffMultiplier: "
               "2}}, instances: {a: {waitDuration: 2s}}"),
         "exponential:base=2s,cap=none,retries=2", ""},
        {RETRY("configs: {b: {waitDuration: 2s}}, instances: {a: {baseConfig: b, "
               "enableExponentialBackoff: true}}"),
         "fixed:base=2s,retries=2", "I"},
        {RETRY("configs: {default: {enableRandomizedWait: true, randomizedWaitFactor: 0.1}}, "
               "instances: {a: {waitDuration: 2s}}"),
         "fixed:base=2s,jitter=50%,retries=2", "I"},
        {RETRY("instances: {a: {waitDuration: 2s, enableExponentialBackoff: true, "
               "exponentialMaxWaitDuration: 2s}}"),
         "exponential:base=2s,factor=1.5,cap=none,retries=2", "I"},
        {RETRY("instances: {a: {waitDuration: 10, enableExponentialBackoff: true, "
               "exponentialBackoffMultiplier: 1.09}}"),
         "fixed:base=10ms,retries=2", "I"},
        {RETRY("instances: {a: {maxWaitDuration: 2s}}"), "fixed:base=500ms,retries=2", "I"},
        {RETRY("instances: {a: {waitDuration: 1.5s}}"), "", "V"},
        {RETRY("instances: {a: {baseConfig: absent}}"), "", "V"},
        {RETRY("instances: {a: {intervalBiFunction: my.Delays}}"), "", "U"},
        {"resilience4j.retry.instances.a.retry-exceptions[0]=X\nresilience4j.timelimiter.instances."
         "a.timeoutDuration=2s\nresilience4j.circuitbreaker.instances.a.slidingWindowSize=20",
         "fixed:base=500ms,retries=2,timeout=2s,breaker=50%,breaker-window=20,breaker-open=1m", ""},
        {"resilience4j.retry: {instances: {a: {waitDuration: 2s}}}\n---\nresilience4j.retry: "
         "{instances: {a: {enableRandomizedWait: true}}}",
         "fixed:base=2s,jitter=50%,retries=2", ""},
    };
    assert_cases(cases, COUNT_OF(cases));
}
