/* What holds for every target. tests/clients runs the real ones. */
#include "sim/targets/reading/files.h"
#include "sim/targets/target.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static char *spelt(const fibretry_policy *policy)
{
    GString *spec = g_string_new("");
    policy_spell(spec, policy);
    return g_string_free(spec, false);
}

static char *settings_of(const Target *target, const Export *export)
{
    GString *out = g_string_new("");
    g_autoptr(GString) remarks = g_string_new("");
    target_write(target, export, out, remarks);
    cr_assert_eq(remarks->len == 0, target->comment != NULL, "cautions go in comments if they can");
    return g_string_free(out, false);
}

Test(targets, each_can_run_its_nearest_to_any_client_within_the_time)
{
    for (const Target *const *target = TARGETS; *target; target++) {
        assert_contains(TARGET_NAMES, (*target)->name);
        cr_assert_not_null((*target)->file_name);
        Random random = random_stream(1, STREAM_JITTER, 0);
        for (int i = 0; i < 100; i++) {
            Export export = {.policy = any_client(&random),
                             .attempt_time = i % 2 ? 2 : 0,
                             .max_time = i % 3 ? 0 : 60,
                             .may_need_newest = true};
            g_autofree char *spec = spelt(&export.policy);
            cr_assert(target_nearest(*target, &export), "%s: %s", (*target)->name, spec);
            cr_assert_eq(fibretry_policy_check(&export.policy, NULL), FIBRETRY_OK, "%s: %s",
                         (*target)->name, spec);
            if (export.policy.max_time_ns > 60 * FIBRETRY_SECOND && export.max_time > 0) {
                fibretry_policy uncut = export.policy;
                uncut.max_time_ns = FIBRETRY_NEVER;
                cr_assert_leq(worst_case(&uncut, export.attempt_time).longest, 60);
            }
            g_autofree char *settings = settings_of(*target, &export);
            cr_assert(g_str_has_suffix(settings, "\n"));
            cr_assert_not(g_regex_match_simple("\\bnan\\b", settings, 0, 0));
        }
    }
}

/* Those that people write: whole milliseconds, and hours at most. */
static fibretry_policy ordinary_client(Random *random)
{
    fibretry_policy policy = any_client(random);
    int64_t *const times[] = {&policy.base_ns, &policy.timeout_ns, &policy.max_time_ns,
                              &policy.cap_ns};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (*times[i] != FIBRETRY_NEVER && (policy.family != FIBRETRY_LIST || i > 0))
            *times[i] = (int64_t)pow(10, 7 * random_unit(random)) * FIBRETRY_MILLISECOND;
    policy.cap_ns = MAX(policy.cap_ns, policy.base_ns);
    policy.factor = 1 + 3 * random_unit(random);
    policy.retries = random_bits(random) % 12;
    policy.deadline_ns = FIBRETRY_NEVER;
    return policy;
}

static void assert_same_client(const Target *target, fibretry_policy ours,
                               const fibretry_policy *read, const char *text)
{
    static const double DIGITS = 1e-8; /* of a delay that was written in decimals */
    if (target->lacks_max_time)        /* it is accepted only if it is never reached */
        ours.max_time_ns = FIBRETRY_NEVER;
    cr_assert_eq(read->retries, MIN(ours.retries, INT32_MAX - 1), "%s", text);
    for (uint64_t retry = 1; retry <= MIN(ours.retries, 20); retry++) {
        const fibretry_window expected = fibretry_delay_window(&ours, retry);
        const fibretry_window actual = fibretry_delay_window(read, retry);
        if (expected.high_ns > INT64_MAX / 2)
            break; /* jitter saturates there */
        assert_near((double)actual.low_ns, (double)expected.low_ns, 100 * DIGITS, text);
        assert_near((double)actual.high_ns, (double)expected.high_ns, 100 * DIGITS, text);
    }
    if (ours.retries > 0) {
        assert_near((double)read->timeout_ns, (double)ours.timeout_ns, DIGITS, text);
        assert_near((double)read->max_time_ns, (double)ours.max_time_ns, DIGITS, text);
    }
    assert_near((double)fibretry_attempt_limit(read, 0), (double)fibretry_attempt_limit(&ours, 0),
                DIGITS, text);
    cr_assert(read->budget == ours.budget && read->breaker_percent == ours.breaker_percent, "%s",
              text);
    cr_assert(!ours.budget || (read->burst == ours.burst && read->token_ratio == ours.token_ratio),
              "%s", text);
    if (ours.breaker_percent > 0) {
        cr_assert_eq(read->breaker_window, ours.breaker_window, "%s", text);
        assert_near((double)read->breaker_open_ns, (double)ours.breaker_open_ns, DIGITS, text);
    }
}

Test(targets, what_is_exported_reads_back_as_the_same_policy)
{
    static const char *const readable[] = {"istio", "envoy", "grpc", "resilience4j"};
    for (size_t t = 0; t < COUNT_OF(readable); t++) {
        const Target *target = NULL;
        cr_assert(target_choose(&target, readable[t], NULL));
        Random random = random_stream(2, STREAM_JITTER, 0);
        for (int i = 0; i < 400; i++) {
            Export export = {.policy = i % 4 ? ordinary_client(&random) : any_client(&random),
                             .safety.is_idempotent = i % 3};
            cr_assert(target_nearest(target, &export));
            g_autofree char *text = settings_of(target, &export);
            g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
            Error error = {0};
            cr_assert(settings_parse(entries, target->file_name, text, &error), "%s",
                      error.message);
            cr_assert_gt(entries->len, 0, "%s", text);
            for (guint e = 0; e < entries->len; e++) {
                const Entry *entry = entries->pdata[e];
                cr_assert(entry->policy.spec && !entry_has(entry, RULE_IGNORED), "%s%s", text,
                          g_array_index(entry->remarks, Remark, 0).text);
                assert_same_client(target, export.policy, &entry->policy.rule, text);
            }
        }
    }
}

TestSuite(export, .init = scratch_enter, .fini = scratch_leave);

Test(export, translates_counts_units_jitter_and_limits)
{
    static const char *const cases[][2] = {
        {"exponential:retries=5 --to tenacity", "stop_after_attempt(6)"},
        {"exponential:base=200ms,jitter=equal,retries=3 --to p-retry",
         "retries: 3,\n  minTimeout: 100,"},
        {"list:delays=1s/5s,jitter=once --to cenkalti", "[]float64{1, 5}"},
        {"exponential --to cenkalti-v5", "WithMaxElapsedTime(0)"},
        {"fixed:jitter=20%,retries=4 --to grpc --max-time 30s",
         "\"timeout\": \"30s\",\n    \"waitForReady\": true"},
        {"grpc-retry:budget=grpc,burst=20 --to grpc", "\"maxTokens\": 20, \"tokenRatio\": 0.1"},
        {"fibonacci:base=3s,cap=3s,retries=2 --to curl",
         "--retry 2 --retry-connrefused --retry-delay 3\n"},
        {"fixed:base=250ms,retries=2,timeout=2s,max-time=10s --to curl",
         "--retry-delay 0.25 --max-time 2 --retry-max-time 8 --output "},
        {"exponential:base=25ms,cap=2s,jitter=full,retries=9 --to envoy",
         "base_interval: 0.025s\n    max_interval: 2s"},
        {"exponential:jitter=full,retries=4,timeout=2s --to istio",
         "perTryTimeout: 2s\n        backoff: 1s"},
        {"exponential:jitter=equal,retries=3 --to resilience4j",
         "maxAttempts: 4\n        waitDuration: 750ms"},
        {"fibonacci:retries=5 --to polly", "{ 1, 1, 2, 3, 5 }"},
        {"fixed:breaker=25% --to polly", "FailureRatio = 0.25,"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(shell_ok("fibsim export %s --idempotent", cases[i][0]), cases[i][1]);
}

Test(export, repeats_only_what_is_safe_to_repeat)
{
    assert_refused("fibsim export curl --to curl", 2, "add --idempotent");
    assert_refused("fibsim export grpc-retry --to grpc", 2, "--method SERVICE/METHOD");
    assert_refused("fibsim export envoy --to envoy --method a.B/C", 2, "only for the target grpc");
    assert_refused("fibsim export grpc-retry --to grpc --method 'a\"/B'", 2, "no gRPC method");
    assert_contains(
        shell_ok("fibsim export grpc-retry --to grpc --method /a.B/C --method a.B/C --method a.D"),
        "[{\"service\": \"a.B\", \"method\": \"C\"},\n             {\"service\": \"a.D\"}]");
    assert_contains(shell_ok("fibsim export envoy --to envoy"), "\"GET|HEAD|OPTIONS\"");
    assert_lacks(shell_ok("fibsim export envoy --to envoy --idempotent"), "GET|");
    const char *istio = shell_ok("fibsim export istio --to istio");
    assert_contains(istio, "\"GET|HEAD|OPTIONS\"");
    cr_assert(g_str_has_suffix(istio, "retryOn: connect-failure,refused-stream\n"), "%s", istio);
    assert_lacks(shell_ok("fibsim export istio --to istio --idempotent"), "GET|");
}

Test(export, resilience4j_inherits_no_delays)
{
    const char *csv = shell_ok(
        "for spec in fixed exponential; do fibsim export $spec:retries=4 --to resilience4j; "
        "echo '    configs: {default: {waitDuration: 1s, enableExponentialBackoff: true, "
        "exponentialBackoffMultiplier: 3, exponentialMaxWaitDuration: 2s, "
        "enableRandomizedWait: true}}'; echo ---; done | fibsim check --csv -");
    cr_assert_str_eq(csv_cell(csv, 0, "max_time_s"), "4");
    cr_assert_str_eq(csv_cell(csv, 1, "max_time_s"), "15");
}

Test(export, never_approximates_silently)
{
    static const char *const cases[][2] = {
        {"exponential:retries=9 --to grpc", "always ±20%; it makes at most 5 calls"},
        {"exponential:cap=8s,jitter=equal --to p-retry", "vanishes at the cap"},
        {"exponential:cap=2s,jitter=20%,retries=4 --to grpc", "overshoot=yes"},
        {"fixed:deadline=30s --to curl", "no deadline"},
        {"exponential:jitter=full,retries=5 --to istio", "10 times the first"},
        {"exponential:base=10ms,factor=1.09,retries=5 --to resilience4j", "grow too slowly"},
        {"grpc-retry:timeout=1s --to grpc", "cannot end one attempt"},
        {"fixed:retries=3,max-time=1m --to resilience4j", "cannot end the whole call"},
        {"fixed:retries=3,timeout=2s,max-time=10s --to curl", "cannot end the whole call"},
        {"fixed:timeout=2d --to polly", "cannot end one attempt"},
        {"grpc-retry:budget=10% --to grpc", "no such retry budget"},
        {"fixed:breaker=50% --to tenacity", "no such circuit breaker"},
        {"fixed:retries=9 --to tenacity --max-time 5s", "--max-time"},
        /* 10 s if every attempt times out, but 13 s if they fail at once and a third retry fits. */
        {"exponential:factor=3,deadline=14s --to tenacity --attempt-time 2s --max-time 12.5s",
         "--max-time"},
        {"fixed --to tenacty", "did you mean tenacity?"},
        {"fixed --to go", "cenkalti-v5 (Go)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *command = g_strdup_printf("fibsim export --idempotent %s", cases[i][0]);
        assert_refused(command, 2, cases[i][1]);
    }
    const Outcome nearest =
        shell("fibsim export exponential:retries=9 --to grpc --nearest --idempotent");
    cr_assert_eq(nearest.status, 0);
    assert_contains(nearest.out, "\"maxAttempts\": 5");
    assert_contains(nearest.err, "retries=4");
    assert_contains(shell("fibsim export fibonacci:start=9,retries=1 --to envoy --nearest").out,
                    "base_interval: 34s");
    assert_contains(shell_ok("fibsim export fixed --to polly"), "not by running it");
}

Test(targets, the_nearest_keeps_its_jitter_if_the_cap_hardly_matters)
{
    const Target *target = NULL;
    cr_assert(target_choose(&target, "p-retry", NULL));
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_EXPONENTIAL);
    policy.jitter = FIBRETRY_JITTER_EQUAL;
    policy.cap_ns = 10 * FIBRETRY_SECOND;
    for (policy.retries = 5; policy.retries <= 6; policy.retries++) { /* uncapped, 16 s and 32 s */
        Export export = {.policy = policy};
        cr_assert(target_nearest(target, &export));
        cr_assert_eq(export.policy.jitter == FIBRETRY_JITTER_EQUAL, policy.retries == 5);
        cr_assert_eq(export.policy.cap_ns == FIBRETRY_NEVER, policy.retries == 5);
    }
}
