/* fibretry_backoff_next(), with jitter, from the first retry to the billionth. */
#include "bench/suite.h"
#include "fib/retry/fibretry.h"

#include <stdlib.h>

/* A growing exponential does extra work on one call in 16, so each stretch of 16 holds one. */
enum { STRETCH = 16, LAST = 1000000000, SEED = 1 };
enum { FIXED, LINEAR, EXPONENTIAL, FIBONACCI, LIST, UNCAPPED, CONTROL };

static const char *const specs[] = {
    [FIXED] = "fixed:jitter=decorrelated",
    [LINEAR] = "linear:cap=none,jitter=equal",
    [EXPONENTIAL] = "exponential:jitter=25%",
    [FIBONACCI] = "fibonacci:jitter=full",
    [LIST] = "list:delays=1s/5s/30s,jitter=25%",
    [UNCAPPED] = "exponential:factor=1.00000001,cap=none,jitter=25%",
};

static const Contender contenders[] = {
    [FIXED] = {.name = "fixed", .variant = FIXED, .threads = 1},
    [LINEAR] = {.name = "linear", .variant = LINEAR, .threads = 1},
    [EXPONENTIAL] = {.name = "exponential", .variant = EXPONENTIAL, .threads = 1},
    [FIBONACCI] = {.name = "fibonacci", .variant = FIBONACCI, .threads = 1},
    [LIST] = {.name = "list", .variant = LIST, .threads = 1},
    [UNCAPPED] = {.name = "uncapped", .variant = UNCAPPED, .threads = 1},
    [CONTROL] = {.name = "rand_r", .variant = CONTROL, .threads = 1},
};

static const int64_t sizes[] = {1, 1000, LAST};

/* The retries from n on, which a job repeats so that it stays at n. */
typedef struct {
    int64_t expected[STRETCH];
    bool is_control;
    fibretry_backoff start;
    int64_t storage[3];
} Stretch;

/*
 * A billion calls would take seconds for each policy, and the library has no way to skip. So this
 * sets one private field, to a retry at which the next call works the rest out afresh.
 */
static void skip_to(fibretry_backoff *backoff, uint64_t n)
{
    const uint64_t calls = (n - 1) % STRETCH;
    backoff->retry = n - 1 - calls;
    for (uint64_t i = 0; i < calls; i++)
        fibretry_backoff_next(backoff, 0, &(int64_t){0});
}

/*
 * The answers come from the stateless function, not from the code that is timed. Its random bits
 * come from a second backoff with the same seed, whose window is as wide as the 52 bits of a draw.
 */
static void expect_delays(Stretch *stretch, const fibretry_policy *policy, uint64_t n)
{
    fibretry_policy wide = fibretry_policy_of(FIBRETRY_FIXED);
    wide.base_ns = (INT64_C(1) << 52) - 1;
    wide.jitter = FIBRETRY_JITTER_FULL;
    fibretry_backoff draws;
    fibretry_backoff_init(&draws, &wide, SEED);
    int64_t delay_ns = 0;
    for (uint64_t retry = n - (n - 1) % STRETCH; retry < n + STRETCH; retry++) {
        int64_t draw = 0;
        fibretry_backoff_next(&draws, 0, &draw);
        delay_ns = fibretry_actual_delay(policy, retry, delay_ns, (uint64_t)draw << 12);
        if (retry >= n)
            stretch->expected[retry - n] = delay_ns;
    }
}

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    (void)error;
    Stretch *stretch = g_new0(Stretch, 1);
    stretch->is_control = contender->variant == CONTROL;
    if (stretch->is_control) {
        unsigned seed = SEED;
        for (size_t i = 0; i < STRETCH; i++)
            stretch->expected[i] = rand_r(&seed);
        return stretch;
    }
    fibretry_policy policy;
    fibretry_policy_parse(&policy, specs[contender->variant], stretch->storage,
                          COUNT_OF(stretch->storage), NULL);
    fibretry_backoff_init(&stretch->start, &policy, SEED);
    skip_to(&stretch->start, (uint64_t)n);
    expect_delays(stretch, &policy, (uint64_t)n);
    return stretch;
}

static bool run_control(const Stretch *stretch, uint64_t calls)
{
    unsigned seed = SEED;
    for (uint64_t i = 0; i < calls; i++)
        if (rand_r(&seed) != stretch->expected[i])
            return false;
    return true;
}

static bool run_backoff(const Stretch *stretch, uint64_t calls)
{
    fibretry_backoff backoff = stretch->start;
    for (uint64_t i = 0; i < calls; i++) {
        int64_t delay_ns = 0;
        if (fibretry_backoff_next(&backoff, 0, &delay_ns) != FIBRETRY_RETRY ||
            delay_ns != stretch->expected[i])
            return false;
    }
    return true;
}

static bool run(void *context, uint64_t calls)
{
    const Stretch *stretch = context;
    for (uint64_t done = 0; done < calls; done += STRETCH) {
        const uint64_t count = calls - done < STRETCH ? calls - done : STRETCH;
        if (!(stretch->is_control ? run_control : run_backoff)(stretch, count))
            return false;
    }
    return true;
}

const Suite retry_suite = {
    .name = "retry",
    .title = "The next retry delay",
    .by_default = true,
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .control = CONTROL,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = prepare,
    .run = run,
    .release = g_free,
};
