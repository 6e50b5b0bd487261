#include "sim/advice/objective.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static double rate_of(const char *spec, double attempt_time)
{
    const fibretry_policy policy = policy_of(spec);
    return load_peak_rate(&policy, attempt_time);
}

Test(load, closed_forms)
{
    assert_near(rate_of("fixed:base=125s,jitter=once", 0), 1 / 125.0, 1e-12, "once");
    assert_near(rate_of("fixed:base=340s,jitter=full", 0), M_E / 340, 2e-4, "full");
    assert_near(rate_of("fixed:base=340s,jitter=full,retries=1", 0), 1 / 340.0, 1e-9, "one retry");
    assert_near(rate_of("exponential:base=100s,factor=4,jitter=equal", 0), 1 / 50.0, 1e-9, "equal");
    assert_near(rate_of("fixed:base=5s", 0), 1, 0, "a herd");
    assert_near(rate_of("fixed:base=100ms", 0.15), 4, 0, "attempts");
    assert_near(rate_of("list:delays=100s/10s,jitter=once", 0), 0.1, 1e-9, "windows that overlap");
}

/* The busiest of the first bins, when many clients follow libfibretry. */
static double counted_rate(const char *spec, double attempt_time, double bin)
{
    enum { CLIENTS = 200000, BINS = 400 };
    const fibretry_policy policy = policy_of(spec);
    double counts[BINS] = {0};
    double peak = 0;
    for (uint64_t client = 0; client < CLIENTS; client++) {
        fibretry_backoff backoff;
        fibretry_backoff_init(&backoff, &policy, client);
        int64_t delay = 0;
        for (double time = 0; fibretry_backoff_next(&backoff, 0, &delay) == FIBRETRY_RETRY;
             time += attempt_time) {
            time += (double)delay / 1e9;
            if (time >= BINS * bin)
                break;
            peak = fmax(peak, ++counts[(size_t)(time / bin)]);
        }
    }
    return peak / CLIENTS / bin;
}

Test(load, agrees_with_a_count_of_real_clients)
{
    static const char *const specs[] = {"fibonacci:base=30s,jitter=full",
                                        "linear:base=20s,cap=1m,jitter=70%",
                                        "fixed:base=40s,jitter=equal",
                                        "fixed:base=20s,cap=5m,jitter=decorrelated",
                                        "exponential:base=500ms,cap=1m,jitter=full",
                                        "list:delays=1m/1m/5s,jitter=full"};
    for (size_t i = 0; i < 2 * COUNT_OF(specs); i++) {
        const double attempt_time = i % 2 ? 3 : 0;
        assert_near(rate_of(specs[i / 2], attempt_time),
                    counted_rate(specs[i / 2], attempt_time, 1), 0.06, specs[i / 2]);
    }
}
