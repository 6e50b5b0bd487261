#include "sim/model/worst_case.h"

#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

enum { MOST_LAYERS = 3 };

static WorstCase worst_of(const char *outer, const char *inner)
{
    const Policy policies[] = {{.rule = policy_of(outer)},
                               {.rule = policy_of(inner ? inner : outer)}};
    WorstCase layers[2];
    worst_case_of_layers(layers, policies, inner ? 2 : 1, 0);
    return layers[0];
}

Test(worst_case, has_the_known_values)
{
    static const struct {
        const char *outer, *inner;
        double calls, longest;
    } cases[] = {
        {"fixed:base=1s,deadline=3.5s,timeout=2s", NULL, 4, 7.5},
        {"fixed:base=100ms,retries=5,deadline=3s", "fixed:base=100ms,retries=3,timeout=2s", 24,
         19.6},
        {"envoy:retries=3,timeout=3s,max-time=8s", NULL, 4, 8},
        {"fixed:base=1s,retries=2,timeout=5s", "fixed:base=1s,retries=3,timeout=2s", 12, 17},
        {"fixed:retries=0,timeout=2s", NULL, 1, 2},
        {"fixed:base=1s,max-time=3s", NULL, 3, 3},
        {"fixed:retries=1,max-time=1m", NULL, 2, 60},
        {"fixed:retries=1,timeout=1m", "fixed:retries=1", 4, 121},
        /* A failure after 1 s leaves no room for the wait, so the inner call can end in 1 s. */
        {"fixed:base=0,deadline=4s", "fixed:base=4s,retries=1,max-time=5s", 12, 14},
        {"fixed:base=1s,retries=1e15,timeout=1s", NULL, 1e15 + 1, 2e15 + 1},
        {"linear:base=1ns,cap=none,retries=1e9", NULL, 1e9 + 1, 500000000.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const WorstCase worst = worst_of(cases[i].outer, cases[i].inner);
        assert_near(worst.calls, cases[i].calls, 0, cases[i].outer);
        assert_near(worst.longest, cases[i].longest, 1e-15, cases[i].outer);
        cr_assert_eq(worst.saturates, cases[i].longest > 1e10);
    }
    cr_assert_eq(worst_of("envoy:retries=3,timeout=3s,max-time=8s", NULL).slow_attempts, 3);
    cr_assert(worst_of("fixed:retries=1", "fixed:retries=1").is_waits_alone);
    cr_assert_not(worst_of("fixed:retries=1", "fixed:max-time=5s").is_waits_alone);
}

Test(worst_case, counts_billions_of_growing_delays_exactly)
{
    const WorstCase worst = worst_of("linear:base=1ns,cap=none,deadline=100000d", NULL);
    cr_assert_eq(worst.calls, 4156921937.0 + 1); /* the largest n with n(n + 1) / 2 <= 8.64e18 */
}

typedef struct {
    const Policy *policies;
    size_t count;
    int64_t attempt_ns;
    Random *random;
    double slowness; /* the chance that a draw is at its top, and otherwise at its bottom */
    double mixing;   /* the chance that it is anywhere, instead */
    double calls;
} Run;

static double draw(Run *run)
{
    if (random_unit(run->random) < run->mixing)
        return random_unit(run->random);
    return random_unit(run->random) < run->slowness;
}

/* Runs one call into a layer through the library's own requests, and returns how long it took. */
static int64_t call(Run *run, size_t layer)
{
    if (layer == run->count) {
        run->calls++;
        return llround(draw(run) * (double)run->attempt_ns);
    }
    fibretry_request request;
    fibretry_request_begin(&request, &run->policies[layer].rule, NULL, NULL, 0);
    for (int64_t now = 0, limit = 0, delay = 0;; now += delay) {
        cr_assert_eq(fibretry_request_attempt(&request, now, &limit), FIBRETRY_RETRY);
        const int64_t took = call(run, layer + 1);
        now += MIN(took, limit);
        fibretry_request_end(&request, now, FIBRETRY_TRY_AGAIN);
        const uint64_t bits = (uint64_t)(draw(run) * (0x1p64 - 0x1p11));
        if (fibretry_request_retry(&request, now, 0, bits, &delay) != FIBRETRY_RETRY)
            return now;
    }
}

static int64_t some_time(Random *random, double seconds)
{
    return llround(seconds * (0.1 + random_unit(random)) * 1e9);
}

static fibretry_policy some_layer(Random *random)
{
    static const int64_t delays[] = {SECOND, 3 * SECOND, SECOND / 2};
    fibretry_policy policy = fibretry_policy_of((fibretry_family)(random_bits(random) % 5));
    policy.jitter = (fibretry_jitter)(random_bits(random) % 6);
    policy.jitter_percent = policy.jitter == FIBRETRY_JITTER_PERCENT ? 30 : 0;
    policy.retries = random_bits(random) % 4;
    if (policy.family == FIBRETRY_LIST) {
        policy.delays_ns = delays;
        policy.delay_count = COUNT_OF(delays);
    } else {
        policy.base_ns = some_time(random, 1);
    }
    if (random_unit(random) < 0.4)
        policy.timeout_ns = some_time(random, 5);
    if (random_unit(random) < 0.3)
        policy.deadline_ns = some_time(random, 8);
    if (random_unit(random) < 0.3)
        policy.max_time_ns = some_time(random, 12);
    cr_assert_eq(fibretry_policy_check(&policy, NULL), FIBRETRY_OK);
    return policy;
}

Test(worst_case, no_run_passes_the_bound_and_some_run_comes_close)
{
    Random random = random_stream(1, STREAM_JITTER, 0);
    for (int stack = 0; stack < 300; stack++) {
        Policy policies[MOST_LAYERS] = {0};
        Run run = {policies, 1 + (size_t)stack % MOST_LAYERS, some_time(&random, 2), &random, 0, 0,
                   0};
        bool is_tight = true;
        g_autoptr(GString) specs = g_string_new("");
        for (size_t i = 0; i < run.count; i++) {
            const fibretry_policy rule = policies[i].rule = some_layer(&random);
            is_tight &= i == 0 || MIN(rule.deadline_ns, rule.max_time_ns) == FIBRETRY_NEVER;
            policy_spell(g_string_append_c(specs, ' '), &rule);
        }
        WorstCase layers[MOST_LAYERS];
        worst_case_of_layers(layers, policies, run.count, (double)run.attempt_ns / 1e9);
        double most = 0;
        double longest = 0;
        for (int trial = 0; trial < 1500; trial++) {
            run.calls = 0;
            run.slowness = trial < 2 ? trial : random_unit(&random);
            run.mixing = trial < 2 ? 0 : random_unit(&random);
            longest = fmax(longest, (double)call(&run, 0) / 1e9);
            most = fmax(most, run.calls);
        }
        cr_assert(most <= layers[0].calls && longest <= layers[0].longest, "%s", specs->str);
        cr_assert(!is_tight || (most == layers[0].calls && longest > 0.85 * layers[0].longest),
                  "%s: %g of %g calls, %g of %g s", specs->str, most, layers[0].calls, longest,
                  layers[0].longest);
    }
}
