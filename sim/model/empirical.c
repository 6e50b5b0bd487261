/* An outage history as a distribution. */
#include "sim/model/distribution.h"

#include <assert.h>

static size_t count_up_to(const Recovery *history, double time)
{
    size_t low = 0;
    for (size_t high = history->duration_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (history->durations[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double history_moment(const Recovery *history, int power, double from, double to)
{
    assert(power < 2);
    const size_t first = count_up_to(history, from);
    const size_t end = count_up_to(history, to);
    double sum = power == 0 ? (double)(end - first) : 0;
    for (size_t i = first; power == 1 && i < end; i++)
        sum += history->durations[i];
    return sum / (double)history->duration_count;
}

/* The spread stays symmetric, to keep the mean, so it narrows where it would reach below zero. */
static double half_spread(const Recovery *history, double duration)
{
    return history->resolution / 2 < duration ? history->resolution / 2 : duration;
}

static double history_draw(const Recovery *history, bool by_length, Random *random)
{
    assert(!by_length);
    const size_t pick = (size_t)(random_unit(random) * (double)history->duration_count);
    const double duration = history->durations[pick];
    const double offset = half_spread(history, duration) * (2 * random_unit(random) - 1);
    return offset == 0 ? recovery_whole_ns(duration) : (duration + offset) * NS_PER_SECOND;
}

static double history_reach(const Recovery *history)
{
    return history->durations[history->duration_count - 1] + history->resolution;
}

/* Equal durations are one part: a uniform or a constant. */
static bool history_next_part(const Recovery *history, size_t *cursor, Part *part)
{
    const size_t first = *cursor;
    if (first == history->duration_count)
        return false;
    const double duration = history->durations[first];
    while (*cursor < history->duration_count && history->durations[*cursor] == duration)
        ++*cursor;
    const double half = half_spread(history, duration);
    part->weight = (double)(*cursor - first) / (double)history->duration_count;
    part->recovery =
        duration - half == duration + half
            ? recovery_constant(duration)
            : (Recovery){.kind = &UNIFORM, .parameters = {duration - half, duration + half}};
    return true;
}

const Distribution HISTORY = {
    .name = "history",
    .moment = history_moment,
    .draw_ns = history_draw,
    .reach = history_reach,
    .next_part = history_next_part,
};

Recovery recovery_of_history(const double *sorted_durations, size_t count, double resolution)
{
    return (Recovery){.kind = &HISTORY,
                      .durations = sorted_durations,
                      .duration_count = count,
                      .resolution = resolution};
}
