/* Nine faults that well-known retry libraries have shipped, each tried on every family. */
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static fibretry_policy with_keys(fibretry_family family, const char *keys)
{
    char spec[128];
    snprintf(spec, sizeof spec, "%s:%s", fibretry_family_name(family), keys);
    return policy_of(spec);
}

static fibretry_notifier started(fibretry_policy policy)
{
    fibretry_notifier notifier;
    fibretry_notifier_init(&notifier, &policy, NULL, NULL);
    fibretry_notifier_start(&notifier, 0);
    return notifier;
}

/* Follows a notifier whose attempts fail at once, with a Retry-After, until it gives up. */
static fibretry_event run_out(fibretry_notifier *notifier, int64_t retry_after, uint64_t *retries)
{
    fibretry_event event = {.decision = FIBRETRY_RETRY};
    for (*retries = 0; *retries < 1000; ++*retries) {
        fibretry_notifier_fail(notifier, event.now_ns);
        fibretry_notifier_retry_after(notifier, event.now_ns, retry_after);
        cr_assert(fibretry_notifier_tick(notifier, fibretry_notifier_due(notifier), &event));
        if (event.decision != FIBRETRY_RETRY)
            break;
    }
    return event;
}

Test(known_faults, 1_delays_do_not_overflow)
{
    static const uint64_t retries[] = {64, 65, 1024, UINT32_MAX, UINT64_MAX};
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        const fibretry_policy capped = with_keys(family, "cap=1h");
        const fibretry_policy uncapped = with_keys(family, "cap=none");
        for (size_t i = 0; i < COUNT_OF(retries); i++) {
            const double k = (double)retries[i];
            const double seconds[] = {1, k, HUGE_VAL, HUGE_VAL, 30};
            const double g = seconds[family];
            cr_assert_eq(fibretry_nominal_delay(&capped, retries[i]),
                         (int64_t)fmin(g, 3600) * SECOND);
            cr_assert_eq(fibretry_nominal_delay(&uncapped, retries[i]),
                         g > 1e10 ? INT64_MAX : (int64_t)g * SECOND);
        }
    }
}

Test(known_faults, 2_no_delay_overshoots_the_cap)
{
    const fibretry_policy fibonacci = policy_of("fibonacci:cap=60s");
    cr_assert_eq(fibretry_nominal_delay(&fibonacci, 10), 55 * SECOND);
    cr_assert_eq(fibretry_nominal_delay(&fibonacci, 11), 60 * SECOND);
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        const fibretry_policy policy = with_keys(family, "cap=20s");
        for (uint64_t k = 1; k < 200; k++)
            cr_assert_leq(fibretry_nominal_delay(&policy, k), 20 * SECOND);
    }
}

Test(known_faults, 3_jitter_neither_passes_the_cap_nor_vanishes_at_it)
{
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        fibretry_policy policy = with_keys(family, "cap=30s,jitter=25%");
        policy.base_ns = family == FIBRETRY_FIXED ? 30 * SECOND : policy.base_ns;
        Random random = random_stream(1, STREAM_JITTER, family);
        double low = HUGE_VAL;
        double high = 0;
        double sum = 0;
        for (uint64_t k = 100; k < 10100; k++) {
            const double delay =
                (double)fibretry_actual_delay(&policy, k, 0, random_bits(&random)) / 1e9;
            low = fmin(low, delay);
            high = fmax(high, delay);
            sum += delay;
        }
        cr_assert(low >= 22.5 && low < 22.51 && high <= 30 && high > 29.99);
        assert_near(sum / 10000, 26.25, 0.004, "mean");
    }
}

Test(known_faults, 4_an_empty_jitter_range_is_harmless)
{
    static const uint64_t extremes[] = {0, UINT64_MAX};
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        const fibretry_policy none = with_keys(family, "jitter=0%");
        for (size_t i = 0; i < COUNT_OF(extremes); i++) {
            cr_assert_eq(fibretry_actual_delay(&none, 3, 0, extremes[i]),
                         fibretry_nominal_delay(&none, 3));
            for (int64_t base = 0; base <= 1; base++) {
                fibretry_policy tiny = none;
                tiny.base_ns = tiny.cap_ns = base;
                tiny.delays_ns = &tiny.base_ns;
                tiny.delay_count = 1;
                for (tiny.jitter = 0; tiny.jitter <= FIBRETRY_JITTER_ONCE; tiny.jitter++)
                    cr_assert_leq((uint64_t)fibretry_actual_delay(&tiny, 2, base, extremes[i]),
                                  (uint64_t)base);
            }
        }
    }
}

Test(known_faults, 5_retries_count_the_calls_after_the_first)
{
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        for (uint64_t allowed = 0; allowed <= 3; allowed += 3) {
            fibretry_notifier notifier =
                started(with_keys(family, allowed ? "retries=3" : "retries=0"));
            uint64_t retries = 0;
            const fibretry_event last = run_out(&notifier, 0, &retries);
            cr_assert(retries == allowed && last.retry == allowed);
            cr_assert_eq(last.decision, FIBRETRY_OUT_OF_RETRIES);
        }
    }
}

static int notifications_at(fibretry_notifier *notifier, int64_t now)
{
    int count = 0;
    for (int i = 0; i < 200; i++)
        count += fibretry_notifier_tick(notifier, now, NULL);
    return count;
}

Test(known_faults, 6_one_notification_is_pending_after_resets_and_stalls)
{
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        fibretry_notifier notifier = started(fibretry_policy_of(family));
        for (int64_t i = 1; i <= 100; i++)
            fibretry_notifier_reset(&notifier, i * FIBRETRY_MILLISECOND);
        cr_assert_eq(notifications_at(&notifier, 1100 * FIBRETRY_MILLISECOND - 1), 0);
        cr_assert_eq(notifications_at(&notifier, 1100 * FIBRETRY_MILLISECOND), 1);
        cr_assert_eq(notifications_at(&notifier, 86400 * SECOND), 1);
        fibretry_notifier_stop(&notifier);
        fibretry_notifier_resume(&notifier, 0);
        cr_assert_eq(notifications_at(&notifier, INT64_MAX), 0);
    }
}

Test(known_faults, 7_it_does_not_sleep_past_its_deadline)
{
    static const struct {
        uint64_t retries;
        int64_t last_second;
    } expected[] = {{5, 5}, {2, 3}, {2, 3}, {3, 4}, {1, 1}};
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        fibretry_notifier notifier = started(with_keys(family, "deadline=5s"));
        uint64_t retries = 0;
        const fibretry_event last = run_out(&notifier, 0, &retries);
        cr_assert(last.decision == FIBRETRY_PAST_DEADLINE && retries == expected[family].retries);
        cr_assert_eq(last.now_ns, expected[family].last_second * SECOND);

        fibretry_event after_stall;
        fibretry_notifier_reset(&notifier, 0);
        fibretry_notifier_tick(&notifier, 6 * SECOND, &after_stall);
        cr_assert_eq(after_stall.decision, FIBRETRY_PAST_DEADLINE);
    }
}

Test(known_faults, 7_it_does_not_follow_the_wall_clock)
{
    struct timespec before;
    struct timespec after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    const int64_t now = fibretry_now();
    clock_gettime(CLOCK_MONOTONIC, &after);
    cr_assert(before.tv_sec <= now / SECOND && now / SECOND <= after.tv_sec);
}

Test(known_faults, 8_retry_after_does_not_defeat_the_limits)
{
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        uint64_t retries = 0;
        fibretry_notifier notifier = started(with_keys(family, "cap=1m,retries=3"));
        cr_assert_eq(run_out(&notifier, 100 * SECOND, &retries).now_ns, 300 * SECOND);
        cr_assert_eq(retries, 3);

        notifier = started(with_keys(family, "cap=none,deadline=1h"));
        const fibretry_event last = run_out(&notifier, INT64_MAX, &retries);
        cr_assert(last.decision == FIBRETRY_PAST_DEADLINE && last.now_ns == 0);

        notifier = started(with_keys(family, "retries=1"));
        cr_assert_eq(run_out(&notifier, INT64_MIN, &retries).now_ns, SECOND);
    }
}

Test(known_faults, 9_processes_differ_unless_seeded)
{
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        int channel[2];
        cr_assert_eq(pipe(channel), 0);
        fibretry_notifier notifier = started(with_keys(family, "jitter=full"));
        fibretry_notifier seeded = notifier;
        fibretry_notifier_set_seed(&seeded, 5);
        const pid_t child = fork();
        int64_t ours[3] = {fibretry_notifier_due(&notifier)};
        fibretry_notifier_reset(&notifier, 0);
        fibretry_notifier_reset(&seeded, 0);
        ours[1] = fibretry_notifier_due(&notifier);
        ours[2] = fibretry_notifier_due(&seeded);
        if (child == 0)
            _exit(write(channel[1], ours, sizeof ours) < 0);
        int64_t theirs[3];
        cr_assert_eq(read(channel[0], theirs, sizeof theirs), (ssize_t)sizeof theirs);
        waitpid(child, NULL, 0);
        cr_assert(ours[0] != theirs[0] && ours[1] != theirs[1] && ours[2] == theirs[2]);
    }
}
