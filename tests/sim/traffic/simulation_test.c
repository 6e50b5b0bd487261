#include "bench/suites/plain_traffic.h"
#include "sim/traffic/judgement.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

#define X "exponential" USUAL_RETRIES

static Traffic usual(const char *stack, FaultKind fault, double size)
{
    Traffic traffic = USUAL_TRAFFIC;
    g_auto(GStrv) specs = g_strsplit(stack, ">", 0);
    for (char **spec = specs; *spec; spec++)
        traffic.layers[traffic.layer_count++] = policy_of(*spec);
    traffic.fault = (Fault){fault, size};
    return traffic;
}

/* The fault and little else, on a service at which no call waits. */
static Traffic ample(const char *stack, FaultKind fault, double size)
{
    Traffic traffic = usual(stack, fault, size);
    traffic.workers = 1000000;
    traffic.warm_up = 0;
    traffic.horizon = 1;
    return traffic;
}

static TrafficOutcome run_once(const Traffic *traffic, uint64_t run)
{
    TrafficOutcome outcome;
    cr_assert(traffic_simulate(traffic, run, &(Execution){.seed = 1}, NULL, &outcome, &(Error){0}));
    return outcome;
}

static TrafficCase run_many(Traffic traffic, uint64_t runs, uint64_t seed)
{
    TrafficCase result = {.traffic = traffic};
    cr_assert(traffic_study_run(&(TrafficStudy){1, 1, runs, .cases = &result},
                                &(Execution){.seed = seed, .threads = 1}, &(Error){0}));
    return result;
}

/* Within four standard errors of the difference. `error` is that of `expected`. */
static void assert_agrees(const TrafficCase *result, TrafficMetric metric, double expected,
                          double error)
{
    const Moments *ours = &result->metrics[metric];
    const double our_variance = ours->squares / (ours->count - 1) / ours->count;
    cr_assert_leq(fabs(ours->mean - expected), 4 * sqrt(our_variance + error * error),
                  "metric %d is %g, not %g", metric, ours->mean, expected);
}

/* From 40 runs of another simulator. Where it gave no standard error, that is half the last digit.
 */
Test(traffic_runs, match_the_known_values)
{
    static const struct {
        const char *stack;
        Fault fault;
        double success[2], after[2], amplification[2], collapsed;
    } known[] = {
        {"fixed:retries=0,timeout=1s", {FAULT_ERRORS, 0.3}, {0.7001, 5e-5}, {1}, {1}, 0},
        {X, {FAULT_ERRORS, 0.3}, {0.118, 0.002}, {0.0027, 5e-5}, {3.646, 0.006}, 1},
        {X ",budget=10%", {FAULT_ERRORS, 0.3}, {0.7808, 3e-4}, {1}, {1.1147, 5e-5}, 0},
        {X ",budget=grpc", {FAULT_ERRORS, 0.3}, {0.7068, 3e-4}, {1}, {1.0095, 5e-5}, 0},
        {X ",breaker=50%", {FAULT_ERRORS, 0.3}, {0.593, 0.006}, {0.975, 0.003}, {1.079, 0.006}, 0},
        {"fixed:retries=0,timeout=1s", {FAULT_SLOW, 3}, {0.0106, 5e-5}, {0.961, 0.001}, {1}, 0},
        {X, {FAULT_SLOW, 3}, {0.0106, 5e-5}, {0.0028, 5e-5}, {3.949, 5e-4}, 1},
        {X ",budget=10%", {FAULT_SLOW, 3}, {0.0105, 5e-5}, {0.928, 0.002}, {1.1130, 5e-5}, 0},
        {X ",breaker=50%", {FAULT_SLOW, 3}, {0.105, 0.002}, {0.984, 0.001}, {0.813, 0.006}, 0},
        {X, {FAULT_DOWN, 0}, {0.0058, 5e-5}, {1}, {3.991, 5e-4}, 0},
        {X ",breaker=50%", {FAULT_DOWN, 0}, {0}, {0.9785, 5e-5}, {0.1016, 5e-5}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const TrafficCase result =
            run_many(usual(known[i].stack, known[i].fault.kind, known[i].fault.size), 6, 1);
        assert_agrees(&result, TRAFFIC_SUCCESS, known[i].success[0], known[i].success[1]);
        assert_agrees(&result, TRAFFIC_SUCCESS_AFTER, known[i].after[0], known[i].after[1]);
        assert_agrees(&result, TRAFFIC_AMPLIFICATION, known[i].amplification[0],
                      known[i].amplification[1]);
        cr_assert_eq(result.metrics[TRAFFIC_COLLAPSED].mean, known[i].collapsed);
    }
}

/* From retry_sim of github.com/mbrooker/simulator_example at bbfe394, over 20 runs. */
Test(traffic_runs, match_marc_brookers_token_bucket)
{
    static const double known[][3] = {
        {0.05, 0.9999, 1.052}, {0.1, 0.9916, 1.103}, {0.2, 0.9071, 1.135}, {0.5, 0.5715, 1.142}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        Traffic traffic =
            ample("fixed:base=0,retries=1000,budget=10%,burst=5", FAULT_ERRORS, known[i][0]);
        traffic.latency = recovery_constant(0.02);
        traffic.fault_time = 10;
        const TrafficCase result = run_many(traffic, 20, 1);
        assert_agrees(&result, TRAFFIC_SUCCESS, known[i][1], 0.0015);
        assert_agrees(&result, TRAFFIC_AMPLIFICATION, known[i][2], 0.0015);
    }
}

Test(traffic_runs, a_full_queue_refuses_as_in_m_m_c_k)
{
    enum { WORKERS = 4, PLACES = 3 };
    Traffic traffic = usual("fixed:retries=0", FAULT_SURGE, 2);
    traffic.rate = 50;
    traffic.workers = WORKERS;
    traffic.queue = PLACES;
    traffic.fault_time = traffic.horizon = 300;
    const TrafficCase result = run_many(traffic, 10, 1);
    for (int surge = 1; surge <= 2; surge++) {
        double weight = 1;
        double sum = 1;
        for (int n = 1; n <= WORKERS + PLACES; n++)
            sum += weight *= surge * 50 * 0.05 / MIN(n, WORKERS);
        assert_agrees(&result, surge == 2 ? TRAFFIC_SUCCESS : TRAFFIC_SUCCESS_AFTER,
                      1 - weight / sum, 0);
    }
}

Test(traffic_runs, all_attempts_fail_at_the_product_of_their_chances)
{
    const TrafficCase errors = run_many(ample("fixed:base=0,retries=2", FAULT_ERRORS, 0.5), 8, 1);
    assert_agrees(&errors, TRAFFIC_SUCCESS, 1 - pow(0.5, 3), 0);

    /* An attempt of 50 ms on average outlasts 50 ms with chance 1/e, and 25 ms with its root. */
    const TrafficCase timeouts =
        run_many(ample("fixed:base=0,timeout=50ms,max-time=75ms", FAULT_SLOW, 1), 8, 1);
    assert_agrees(&timeouts, TRAFFIC_SUCCESS, 1 - exp(-1.5), 0);
}

Test(traffic_runs, latency_is_the_service_time_where_nothing_waits)
{
    const TrafficCase result = run_many(ample("fixed:retries=0", FAULT_SLOW, 3), 4, 1);
    assert_near(result.metrics[TRAFFIC_LATENCY_P50].mean, 0.15 * log(2), 0.015, "p50");
    assert_near(result.metrics[TRAFFIC_LATENCY_P99].mean, 0.15 * log(100), 0.02, "p99");
}

Test(traffic_runs, layers_multiply_calls_unless_they_have_budgets)
{
#define THRICE(layer) layer ">" layer ">" layer
    Traffic plain = ample(THRICE("fixed:base=0,retries=2"), FAULT_DOWN, 0);
    plain.fault_time = 5;
    cr_assert_eq(run_once(&plain, 0).metrics[TRAFFIC_AMPLIFICATION], 27);
    Traffic budgeted = ample(THRICE("fixed:base=0,retries=2,budget=10%"), FAULT_DOWN, 0);
    budgeted.clients = 1;
    assert_near(run_once(&budgeted, 0).metrics[TRAFFIC_AMPLIFICATION], pow(1.1, 3), 0.001,
                "budgets");
}

Test(traffic_runs, retries_never_pass_the_budget)
{
    for (FaultKind fault = FAULT_ERRORS; fault <= FAULT_SURGE; fault++) {
        const Traffic traffic =
            usual("fixed:base=10ms,retries=50,timeout=1s,budget=10%", fault, fault ? 3 : 0.9);
        const TrafficOutcome outcome = run_once(&traffic, 0);
        cr_assert_leq(outcome.calls - outcome.requests,
                      outcome.requests / 10 + 10 * traffic.clients);
        cr_assert_gt(outcome.calls - outcome.requests, outcome.requests / 40);
    }
}

/* The breaker opens at once and tries again after 82 s, 22 s after the fault. */
Test(traffic_runs, recovery_ends_with_the_last_bad_window)
{
    Traffic traffic = usual("fixed:retries=0,breaker=50%,breaker-open=82s", FAULT_DOWN, 0);
    traffic.clients = 1;
    const TrafficOutcome outcome = run_once(&traffic, 0);
    cr_assert_eq(outcome.metrics[TRAFFIC_RECOVERY], 25);
    assert_near(outcome.metrics[TRAFFIC_LOST], 82000, 0.015, "lost");
}

#define PICK(random, options) (options)[random_bits(random) % COUNT_OF(options)]

static Traffic any_traffic(Random *random)
{
    static const char *const delays[] = {
        "fixed:base=0,retries=2", "fibonacci:base=50ms,jitter=full,retries=4",
        "exponential:base=200ms,retries=1", "linear:base=90ms,jitter=equal,deadline=1s",
        "fixed:retries=0"};
    static const char *const limits[] = {"", ",timeout=130ms", ",timeout=700ms", ",max-time=1100ms",
                                         ",timeout=310ms,max-time=790ms"};
    static const char *const shared[] = {"",
                                         "",
                                         ",budget=20%",
                                         ",budget=grpc",
                                         ",budget=aws,burst=50",
                                         ",breaker=50%,breaker-window=10,breaker-open=1s",
                                         ",budget=10%,breaker=60%,breaker-window=5"};
    static const char *const latencies[] = {"exponential:mean=50ms",
                                            "lognormal:median=30ms,sigma=1", "uniform:max=100ms"};
    static const Fault faults[] = {
        {FAULT_ERRORS, 0.6}, {FAULT_SLOW, 5}, {FAULT_DOWN, 0}, {FAULT_SURGE, 3}};
    static const uint64_t queues[] = {0, 5, 100};
    Traffic traffic = {.layer_count = 1 + random_bits(random) % 3,
                       .clients = 2,
                       .rate = 40,
                       .workers = 3,
                       .warm_up = 2,
                       .fault_time = 6,
                       .horizon = 12};
    for (size_t i = 0; i < traffic.layer_count; i++) {
        const char *delay = PICK(random, delays);
        const char *limit = PICK(random, limits);
        g_autofree char *spec = g_strconcat(delay, limit, PICK(random, shared), NULL);
        traffic.layers[i] = policy_of(spec);
        if (traffic.layers[i].base_ns > 0) /* or two layers' retries could coincide */
            traffic.layers[i].base_ns += (int64_t)(1009 << i);
    }
    traffic.queue = PICK(random, queues);
    traffic.latency = recovery_of(PICK(random, latencies));
    traffic.fault = PICK(random, faults);
    traffic.failure_rate = random_bits(random) % 2 ? 0.1 : 0;
    traffic.cancels = random_bits(random) % 2;
    return traffic;
}

Test(traffic_runs, equal_those_of_a_plain_simulator)
{
    Random random = random_stream(1, STREAM_FOLDS, 0);
    for (uint64_t run = 0; run < 400; run++) {
        const Traffic traffic = any_traffic(&random);
        const TrafficOutcome ours = run_once(&traffic, run);
        const TrafficOutcome plain = plain_traffic(&traffic, 1, run);
        cr_expect(ours.requests == plain.requests && ours.calls == plain.calls,
                  "stack %d: %g calls, not %g", (int)run, (double)ours.calls, (double)plain.calls);
        for (size_t m = 0; m < TRAFFIC_METRIC_COUNT; m++)
            cr_expect(ours.metrics[m] == plain.metrics[m] ||
                          (isnan(ours.metrics[m]) && isnan(plain.metrics[m])),
                      "stack %d, metric %zu", (int)run, m);
    }
}

/* About one run in eight collapses here, so five runs often meet none. */
Test(traffic_runs, intervals_cover_near_a_collapse)
{
    enum { STUDIES = 100, RUNS = 5 };
    Traffic traffic = usual(X, FAULT_ERRORS, 0.3);
    traffic.rate = 38;
    traffic.workers = 3;
    traffic.queue = 100;
    traffic.horizon = 30;
    const TrafficCase truth = run_many(traffic, 1000, 0);
    const double collapses = truth.metrics[TRAFFIC_COLLAPSED].mean;
    cr_assert(collapses > 0.03 && collapses < 0.4, "%g", collapses);
    int misses[TRAFFIC_METRIC_COUNT] = {0};
    for (uint64_t seed = 1; seed <= STUDIES; seed++) {
        const TrafficCase result = run_many(traffic, RUNS, seed);
        for (TrafficMetric metric = 0; metric < TRAFFIC_METRIC_COUNT; metric++) {
            const char *why_none = NULL;
            const Estimate estimate =
                traffic_estimate(&(TrafficStudy){.runs = RUNS}, &result, metric, &why_none);
            cr_assert_null(why_none);
            misses[metric] += estimate.low > truth.metrics[metric].mean ||
                              estimate.high < truth.metrics[metric].mean;
        }
    }
    for (TrafficMetric metric = 0; metric < TRAFFIC_METRIC_COUNT; metric++)
        cr_assert_leq(misses[metric], STUDIES / 20, "metric %d", metric);
}

/* Retries could overload the service in each of these, but every run ends the same way. */
Test(traffic_runs, intervals_are_narrow_away_from_a_collapse)
{
    Traffic cases[] = {usual(X, FAULT_DOWN, 0), usual(X, FAULT_SLOW, 3),
                       usual(X, FAULT_ERRORS, 0.1)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cases[i].horizon = 30;
        const TrafficCase result = run_many(cases[i], 5, 1);
        const char *why_none = NULL;
        const Estimate success =
            traffic_estimate(&(TrafficStudy){.runs = 5}, &result, TRAFFIC_SUCCESS, &why_none);
        cr_assert_lt(success.high - success.low, 0.01, "case %zu", i);
    }
}
