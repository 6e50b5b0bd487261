/*
 * A user's program, written for release 1.0. It checks the libraries' answers, and prints the
 * layout of every type and the value of every constant as its headers have them. Comparing that
 * between two sets of headers finds what answers can miss, such as a private struct that grew.
 */
#include <fib.h>
#include <fibretry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECOND FIBRETRY_SECOND
#define CHECK(claim) check(claim, #claim)
#define SHOW(value) printf("%s = %lld\n", #value, (long long)(value))
#define TYPE(type) (SHOW(sizeof(type)), SHOW(_Alignof(type)))
#define FIELD(type, field) (SHOW(offsetof(type, field)), SHOW(sizeof(__typeof__((type){0}.field))))

static void check(bool holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "not so: %s\n", claim);
        exit(EXIT_FAILURE);
    }
}

static void show_layouts(void)
{
    TYPE(fibretry_error);
    FIELD(fibretry_error, message);
    TYPE(fibretry_policy);
    FIELD(fibretry_policy, family);
    FIELD(fibretry_policy, jitter);
    FIELD(fibretry_policy, base_ns);
    FIELD(fibretry_policy, cap_ns);
    FIELD(fibretry_policy, deadline_ns);
    FIELD(fibretry_policy, retries);
    FIELD(fibretry_policy, factor);
    FIELD(fibretry_policy, start);
    FIELD(fibretry_policy, jitter_percent);
    FIELD(fibretry_policy, overshoot);
    FIELD(fibretry_policy, delays_ns);
    FIELD(fibretry_policy, delay_count);
    TYPE(fibretry_preset);
    FIELD(fibretry_preset, name);
    FIELD(fibretry_preset, spec);
    FIELD(fibretry_preset, source);
    FIELD(fibretry_preset, note);
    TYPE(fibretry_window);
    FIELD(fibretry_window, low_ns);
    FIELD(fibretry_window, high_ns);
    TYPE(fibretry_backoff);
    TYPE(fibretry_budget);
    TYPE(fibretry_event);
    FIELD(fibretry_event, decision);
    FIELD(fibretry_event, retry);
    FIELD(fibretry_event, interval_ns);
    FIELD(fibretry_event, elapsed_ns);
    FIELD(fibretry_event, now_ns);
    TYPE(fibretry_notifier);
}

static void show_constants(void)
{
    SHOW(FIB_AUTO), SHOW(FIB_RECURSIVE), SHOW(FIB_ITERATIVE), SHOW(FIB_MEMOIZED), SHOW(FIB_MATRIX),
        SHOW(FIB_DOUBLING);
    SHOW(FIB_OK), SHOW(FIB_INVALID), SHOW(FIB_OVERFLOW), SHOW(FIB_TOO_LARGE), SHOW(FIB_NO_MEMORY);
    SHOW(FIB_MAX_INDEX), SHOW(FIB_MAX_INDEX_U64), SHOW(FIB_MAX_INDEX_I64), SHOW(FIB_ALL_THREADS);
    SHOW(FIBRETRY_OK), SHOW(FIBRETRY_INVALID), SHOW(FIBRETRY_NO_ROOM);
    SHOW(FIBRETRY_FIXED), SHOW(FIBRETRY_LINEAR), SHOW(FIBRETRY_EXPONENTIAL),
        SHOW(FIBRETRY_FIBONACCI), SHOW(FIBRETRY_LIST);
    SHOW(FIBRETRY_JITTER_NONE), SHOW(FIBRETRY_JITTER_FULL), SHOW(FIBRETRY_JITTER_EQUAL),
        SHOW(FIBRETRY_JITTER_PERCENT), SHOW(FIBRETRY_JITTER_DECORRELATED);
    SHOW(FIBRETRY_RETRY), SHOW(FIBRETRY_OUT_OF_RETRIES), SHOW(FIBRETRY_PAST_DEADLINE);
    SHOW(FIBRETRY_STOPPED), SHOW(FIBRETRY_RUNNING), SHOW(FIBRETRY_PAUSED);
    SHOW(FIBRETRY_MILLISECOND), SHOW(FIBRETRY_SECOND), SHOW(FIBRETRY_NEVER),
        SHOW(FIBRETRY_UNLIMITED);
}

static void use_numbers(void)
{
    uint64_t word = 0;
    int64_t negative = 0;
    CHECK(fib_u64(&word, FIB_MATRIX, 93) == FIB_OK && word == UINT64_C(12200160415121876738));
    CHECK(fib_u64(&word, FIB_AUTO, 94) == FIB_OVERFLOW);
    CHECK(fib_i64(&negative, FIB_ITERATIVE, -8) == FIB_OK && negative == -21);
    CHECK(strcmp(fib_algorithm_name(FIB_DOUBLING), "doubling") == 0);

    mpz_t ours;
    mpz_t gmps;
    mpz_inits(ours, gmps, NULL);
    mpz_fib_ui(gmps, 1000);
    CHECK(fib_mpz(ours, FIB_DOUBLING, 1000, FIB_ALL_THREADS) == FIB_OK && mpz_cmp(ours, gmps) == 0);
    mpz_clears(ours, gmps, NULL);

    char *text = NULL;
    CHECK(fib_text(&text, FIB_AUTO, 100, 16, 1) == FIB_OK && !strcmp(text, "1333db76a7c594bfc3"));
    free(text);
}

static void use_policies(void)
{
    fibretry_policy policy;
    fibretry_error error;
    CHECK(fibretry_policy_parse(
              &policy,
              "exponential:base=2,factor=3,cap=50,deadline=99,retries=7,jitter=25%,overshoot=yes",
              NULL, 0, &error) == FIBRETRY_OK);
    CHECK(policy.family == FIBRETRY_EXPONENTIAL && policy.factor == 3 && policy.retries == 7);
    CHECK(policy.base_ns == 2 * SECOND && policy.cap_ns == 50 * SECOND);
    CHECK(policy.deadline_ns == 99 * SECOND && policy.overshoot);
    CHECK(policy.jitter == FIBRETRY_JITTER_PERCENT && policy.jitter_percent == 25);
    const fibretry_window window = fibretry_delay_window(&policy, 2);
    CHECK(window.low_ns == 9 * SECOND / 2 && window.high_ns == 15 * SECOND / 2);
    CHECK(fibretry_decide(&policy, 8, 0, 0) == FIBRETRY_OUT_OF_RETRIES);
    CHECK(fibretry_decide(&policy, 1, 99 * SECOND, 1) == FIBRETRY_PAST_DEADLINE);

    int64_t delays[2];
    CHECK(fibretry_policy_parse(&policy, "list:delays=1/5", delays, 1, &error) == FIBRETRY_NO_ROOM);
    CHECK(fibretry_policy_parse(&policy, "list:delays=1/5", delays, 2, &error) == FIBRETRY_OK);
    CHECK(policy.delays_ns == delays && policy.delay_count == 2 && delays[1] == 5 * SECOND);
    CHECK(fibretry_policy_parse(&policy, "fibonaci", NULL, 0, &error) == FIBRETRY_INVALID);
    CHECK(strstr(error.message, "fibonaci") != NULL);

    const fibretry_preset *preset = fibretry_preset_at(0);
    CHECK(strcmp(preset->name, "grpc") == 0 && strstr(preset->spec, "factor=1.6") != NULL);
}

static void use_backoff(void)
{
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_FIBONACCI);
    policy.start = 5;
    fibretry_backoff backoff;
    int64_t delay = 0;
    CHECK(fibretry_backoff_init(&backoff, &policy, 1) == FIBRETRY_OK);
    CHECK(fibretry_backoff_next(&backoff, 0, &delay) == FIBRETRY_RETRY && delay == 5 * SECOND);
    CHECK(fibretry_backoff_next(&backoff, delay, &delay) == FIBRETRY_RETRY && delay == 8 * SECOND);
}

static void keep_event(fibretry_notifier *notifier, const fibretry_event *event, void *kept)
{
    CHECK(fibretry_notifier_state(notifier) == FIBRETRY_RUNNING);
    *(fibretry_event *)kept = *event;
}

static void use_notifier(void)
{
    fibretry_budget budget;
    fibretry_notifier notifier;
    fibretry_event event = {0};
    CHECK(fibretry_budget_init(&budget, 3, 0, 0) == FIBRETRY_OK);
    CHECK(fibretry_notifier_init(&notifier, NULL, keep_event, &event) == FIBRETRY_OK);
    fibretry_notifier_set_budget(&notifier, &budget);
    fibretry_notifier_start(&notifier, 10 * SECOND);
    for (int retry = 1; retry <= 3; retry++)
        CHECK(fibretry_notifier_tick(&notifier, fibretry_notifier_due(&notifier), NULL));
    CHECK(event.decision == FIBRETRY_RETRY && event.retry == 3 && event.interval_ns == 2 * SECOND);
    CHECK(event.elapsed_ns == 4 * SECOND && event.now_ns == 14 * SECOND);
    CHECK(!fibretry_budget_take(&budget, event.now_ns));
    fibretry_notifier_succeed(&notifier);
    CHECK(fibretry_budget_take(&budget, event.now_ns));
}

int main(void)
{
    show_layouts();
    show_constants();
    use_numbers();
    use_policies();
    use_backoff();
    use_notifier();
    return EXIT_SUCCESS;
}
