/* A policy spec is refused, or survives printing and parsing and gives delays within its limits. */
#include "tests/fuzz/fuzz.h"

#include "fib/retry/fibretry.h"
#include "tests/support/same_policy.h"

static int64_t *storage_for(size_t capacity)
{
    int64_t *storage = capacity > 0 ? calloc(capacity, sizeof *storage) : NULL;
    REQUIRE(storage || capacity == 0);
    return storage;
}

static void check_round_trip(const fibretry_policy *policy)
{
    char none[1];
    const size_t length = fibretry_policy_format(policy, none, sizeof none);
    char *spec = malloc(length + 1);
    REQUIRE(spec);
    REQUIRE(fibretry_policy_format(policy, spec, length + 1) == length && strlen(spec) == length);

    fibretry_policy again;
    int64_t *storage = storage_for(policy->delay_count);
    REQUIRE(fibretry_policy_parse(&again, spec, storage, policy->delay_count, NULL) == FIBRETRY_OK);
    REQUIRE(same_policy(policy, &again));
    free(storage);
    free(spec);
}

static void check_delay(const fibretry_policy *policy, uint64_t retry)
{
    const int64_t nominal = fibretry_nominal_delay(policy, retry);
    REQUIRE(0 <= nominal && nominal <= policy->cap_ns);
    if (policy->family != FIBRETRY_LIST)
        REQUIRE(fibretry_nominal_delay(policy, retry - 1) <= nominal);

    const fibretry_window window = fibretry_delay_window(policy, retry);
    REQUIRE(0 <= window.low_ns && window.low_ns <= window.high_ns);
    REQUIRE(policy->overshoot || window.high_ns <= policy->cap_ns);

    const uint64_t steady = fibretry_steady_retry(policy);
    if (retry >= steady) {
        const fibretry_window settled = fibretry_delay_window(policy, steady);
        REQUIRE(window.low_ns == settled.low_ns && window.high_ns == settled.high_ns);
    }
}

static void check_backoff(const fibretry_policy *policy, uint64_t seed)
{
    fibretry_backoff backoff;
    REQUIRE(fibretry_backoff_init(&backoff, policy, seed) == FIBRETRY_OK);
    int64_t elapsed = 0;
    int64_t delay = 0;
    for (uint64_t retry = 1; retry <= 100; retry++) {
        if (fibretry_backoff_next(&backoff, elapsed, &delay) != FIBRETRY_RETRY)
            return;
        const fibretry_window window = fibretry_delay_window(policy, retry);
        REQUIRE(window.low_ns <= delay && delay <= window.high_ns);
        elapsed = delay > INT64_MAX - elapsed ? INT64_MAX : elapsed + delay;
        REQUIRE(retry <= policy->retries && elapsed <= policy->deadline_ns);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint64_t retries[] = {1, 2, 3, 10, 64, 93, 94, 1025, UINT32_MAX, UINT64_MAX};
    char *spec = string_of(data, size);
    const size_t capacity = fibretry_storage_needed(spec);
    int64_t *storage = storage_for(capacity);
    fibretry_policy policy;
    fibretry_error error = {""};
    const fibretry_status status = fibretry_policy_parse(&policy, spec, storage, capacity, &error);
    if (status == FIBRETRY_OK) {
        REQUIRE(fibretry_policy_check(&policy, NULL) == FIBRETRY_OK);
        check_round_trip(&policy);
        for (size_t i = 0; i < COUNT_OF(retries); i++)
            check_delay(&policy, retries[i]);
        check_backoff(&policy, size);
    } else {
        REQUIRE(status == FIBRETRY_INVALID && error.message[0] != '\0');
    }
    free(storage);
    free(spec);
    return 0;
}
