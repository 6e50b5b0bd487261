/* What can be asked of any recovery distribution. */
#include "sim/model/distribution.h"

#include <float.h>
#include <math.h>

static const double NEGLIGIBLE_MEAN = 1e-13; /* a tail with this share of the mean is left out */

Recovery recovery_constant(double time)
{
    return (Recovery){.kind = &CONSTANT, .parameters = {time}};
}

static double moment(const Recovery *recovery, int power, double from, double to)
{
    from = fmax(from, 0);
    return from < to ? fmax(recovery->kind->moment(recovery, power, from, to), 0) : 0;
}

double recovery_probability(const Recovery *recovery, double from, double to)
{
    return moment(recovery, 0, from, to);
}

double recovery_partial_mean(const Recovery *recovery, double from, double to)
{
    return moment(recovery, 1, from, to);
}

/*
 * The first time with `goal` of this moment before it or, for a tail, no more than that after it.
 * Positive doubles sort as their bits do, so a bisection finds the last bit. GSL's own inverse of
 * the gamma distribution fails for small and for large shapes.
 */
static double invert(const Recovery *recovery, int power, bool is_tail, double goal)
{
    DoubleBits low = {.bits = 1};
    for (DoubleBits high = {.value = LONGEST_RECOVERY}; low.bits < high.bits;) {
        const DoubleBits middle = {.bits = low.bits + (high.bits - low.bits) / 2};
        if (is_tail ? moment(recovery, power, middle.value, INFINITY) <= goal
                    : moment(recovery, power, 0, middle.value) >= goal)
            high = middle;
        else
            low.bits = middle.bits + 1;
    }
    return low.value;
}

double recovery_quantile(const Recovery *recovery, double share)
{
    return invert(recovery, 0, false, share);
}

double recovery_tail_quantile(const Recovery *recovery, double share)
{
    return invert(recovery, 0, true, share);
}

double recovery_reach(const Recovery *recovery)
{
    if (recovery->kind->reach)
        return recovery->kind->reach(recovery);
    const double mean = recovery_partial_mean(recovery, 0, INFINITY);
    if (isinf(mean))
        return LONGEST_RECOVERY;
    return fmax(recovery_tail_quantile(recovery, NEGLIGIBLE_SHARE),
                invert(recovery, 1, true, NEGLIGIBLE_MEAN * mean));
}

bool recovery_next_part(const Recovery *recovery, size_t *cursor, Part *part)
{
    if (recovery->kind->next_part)
        return recovery->kind->next_part(recovery, cursor, part);
    *part = (Part){1, *recovery};
    return (*cursor)++ == 0;
}

double recovery_sharp_end(const Recovery *recovery)
{
    const Support support = recovery->kind->support;
    return support == SUPPORT_OPEN ? (double)NAN : recovery->parameters[support == SUPPORT_RANGE];
}

Extent recovery_extent(const Recovery *part)
{
    if (part->kind->extent)
        return part->kind->extent(part);
    if (part->kind->support != SUPPORT_OPEN)
        return (Extent){part->parameters[0], recovery_sharp_end(part), HUGE_VAL,
                        part->kind->is_flat, false};
    return (Extent){recovery_quantile(part, NEGLIGIBLE_SHARE), recovery_reach(part),
                    recovery_quantile(part, 0.75) - recovery_quantile(part, 0.25), false, false};
}

double recovery_tail_index(const Recovery *recovery)
{
    return recovery->kind->tail_index ? recovery->kind->tail_index(recovery) : HUGE_VAL;
}

double recovery_whole_ns(double seconds)
{
    /* The whole seconds and the rest apart, so that the product loses nothing. */
    const double whole = floor(seconds);
    return fmax(whole * NS_PER_SECOND + round((seconds - whole) * NS_PER_SECOND), 1);
}

void recovery_sample_ns(const Recovery *recovery, Random *random, double *times_ns, size_t count)
{
    if (recovery->kind == &UNIFORM) { /* the article's own case, so it is drawn by vectors */
        const double min = recovery->parameters[0] * NS_PER_SECOND;
        random_fill(random, min, recovery->parameters[1] * NS_PER_SECOND - min, times_ns, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const double time_ns = recovery->kind->draw_ns(recovery, false, random);
        /* A draw can underflow, and no service recovers at time 0. */
        times_ns[i] = CLAMP(time_ns, DBL_MIN, LONGEST_RECOVERY * NS_PER_SECOND);
    }
}
