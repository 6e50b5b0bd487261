/* The largest F(n) that each algorithm reaches in one second, in GMP integers on one thread. */
#include "bench/measure.h"
#include "bench/term.h"

#include <math.h>

/* Infinite if it is refused, or would leave no room for the other contenders' answers. */
static double seconds_for(const Contender *contender, int64_t n)
{
    if (fib_memory_needed(term_algorithm(contender), n, 0, 1) > fib_memory_available() / 2)
        return HUGE_VAL;
    mpz_t value;
    mpz_init(value);
    const double start = steady_clock_s(NULL);
    const bool done = term_compute_big(value, contender->variant, n, 1);
    const double seconds = steady_clock_s(NULL) - start;
    mpz_clear(value);
    return done ? seconds : HUGE_VAL;
}

/* Climbs until a call takes over a second, then bisects to about 2%. */
static int64_t find_size(const Contender *contender)
{
    const int64_t limit = fib_max_index(term_algorithm(contender));
    int64_t reached = 2;
    int64_t missed = limit + 1;
    while (missed - reached > 1 + reached / 50) {
        const int64_t leap = contender->variant == FIB_RECURSIVE ? 2 : reached;
        const int64_t higher = reached + leap < limit ? reached + leap : limit;
        const int64_t n = missed > limit ? higher : reached + (missed - reached) / 2;
        if (seconds_for(contender, n) <= 1)
            reached = n;
        else
            missed = n;
    }
    return reached;
}

const Suite reach_suite = {
    .name = "reach",
    .title = "The largest F(n) in one second",
    .contenders = big_contenders,
    .contender_count = COUNT_OF(big_contenders),
    .control = NO_CONTROL,
    .size_count = 1,
    .find_size = find_size,
    .prepare = term_prepare,
    .run = term_run_big,
    .release = term_release,
};
