/* What can be asked of any recovery distribution. */
#include "sim/model/distribution.h"

#include <math.h>
#include <string.h>

static const double NEGLIGIBLE_MEAN = 1e-13; /* a tail with this share of the mean is left out */

Recovery recovery_constant(double time)
{
    return (Recovery){.kind = &CONSTANT, .parameters = {time}};
}

double recovery_probability(const Recovery *recovery, double from, double to)
{
    from = fmax(from, 0);
    return from < to ? fmax(recovery->kind->moment(recovery, 0, from, to), 0) : 0;
}

double recovery_partial_mean(const Recovery *recovery, double from, double to)
{
    from = fmax(from, 0);
    return from < to ? fmax(recovery->kind->moment(recovery, 1, from, to), 0) : 0;
}

typedef bool Reached(const Recovery *recovery, double time, double goal);

/*
 * The first time at which `reached` holds, to the last bit: positive doubles sort as their bits do.
 * GSL's own inverse of the gamma distribution fails for small and for large shapes.
 */
static double first_time(const Recovery *recovery, Reached *reached, double goal)
{
    double time = LONGEST_RECOVERY;
    uint64_t low = 1;
    uint64_t high = 0;
    memcpy(&high, &time, sizeof high);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        memcpy(&time, &middle, sizeof time);
        if (reached(recovery, time, goal))
            high = middle;
        else
            low = middle + 1;
    }
    memcpy(&time, &low, sizeof time);
    return time;
}

static bool share_is_before(const Recovery *recovery, double time, double share)
{
    return recovery_probability(recovery, 0, time) >= share;
}

static bool only_share_is_after(const Recovery *recovery, double time, double share)
{
    return recovery_probability(recovery, time, INFINITY) <= share;
}

static bool only_mean_is_after(const Recovery *recovery, double time, double mean)
{
    return recovery_partial_mean(recovery, time, INFINITY) <= mean;
}

double recovery_quantile(const Recovery *recovery, double share)
{
    return first_time(recovery, share_is_before, share);
}

double recovery_tail_quantile(const Recovery *recovery, double share)
{
    return first_time(recovery, only_share_is_after, share);
}

double recovery_reach(const Recovery *recovery)
{
    if (recovery->kind->reach)
        return recovery->kind->reach(recovery);
    const double mean = recovery_partial_mean(recovery, 0, INFINITY);
    if (isinf(mean))
        return LONGEST_RECOVERY;
    return fmax(recovery_tail_quantile(recovery, NEGLIGIBLE_SHARE),
                first_time(recovery, only_mean_is_after, NEGLIGIBLE_MEAN * mean));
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
    recovery->kind->sample_ns(recovery, false, random, times_ns, count);
}
