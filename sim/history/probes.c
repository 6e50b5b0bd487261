/*
 * For each target, in order of time, an outage runs from the first failed probe to the next good
 * one. So up 8:00, down 8:10, down 8:20, up 8:30, down 8:40 holds one outage of 20 minutes, and
 * one that is still open. An outage during which the monitor was paused, or fell silent, has no
 * known end either.
 */
#include "sim/history/input.h"

#include "common/sort.h"

#include <math.h>

/* Times are in order if at most one step, and one more in this many, goes the other way. */
enum { STEPS_PER_STRAY = 20, SILENT_INTERVALS = 100 };

typedef struct {
    GArray *gaps;
    bool repeats_states;
    size_t ties;  /* probes at the same time as their target's last */
    size_t clash; /* the line of one of those that differs from it in state, or 0 */
} Spacing;

static double median(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] < values[i - 1])
            sort_doubles(values, count);
    return count > 0 ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

/* To the microsecond, which a double still holds after decades. */
static double time_between(const Probe *earlier, const Probe *later)
{
    return round((later->time - earlier->time) * 1e6) / 1e6;
}

/* Only the order of the rows shows which pass of a repeated hour a local time is in. */
static bool unfold_clock(Probe *probes, size_t count, bool has_zone, const Input *in)
{
    size_t forward = 0;
    size_t backward = 0;
    for (size_t i = 1; i < count; i++) {
        forward += probes[i].time > probes[i - 1].time;
        backward += probes[i].time < probes[i - 1].time;
    }
    if (forward == backward || MIN(forward, backward) > 1 + count / STEPS_PER_STRAY)
        return true;
    double last_step = 0;
    for (size_t i = 1; i < count; i++) {
        Probe *probe = &probes[forward > backward ? i : count - 1 - i];
        const double step = time_between(forward > backward ? probe - 1 : probe + 1, probe);
        const double fold = probe->fold * SECONDS_PER_MINUTE;
        if (!has_zone && -step >= SECONDS_PER_HOUR / 2.0 && -step <= SECONDS_PER_HOUR)
            return refuse(in,
                          "the clock goes back on %s %u; name --time-zone, such as "
                          "America/New_York, or UTC if the clocks did not change",
                          in->source.numbered, probe->line);
        /* Hourly probes repeat a time. A step of a few seconds back is only a slow probe. */
        if (fold > 0 && (step < -SECONDS_PER_MINUTE || (step <= 0 && last_step >= fold / 2)))
            probe->time += fold;
        last_step = step;
    }
    return true;
}

/* Ping reports a lost packet as it sends the next, so the time is an interval late. */
static void backdate_overdue(Probe *probes, size_t count)
{
    g_autoptr(GArray) intervals = g_array_new(false, false, sizeof(double));
    for (size_t i = 1; i < count; i++) {
        const int packets = 1 + probes[i].is_overdue - probes[i - 1].is_overdue;
        const double interval = time_between(&probes[i - 1], &probes[i]) / MAX(packets, 1);
        g_array_append_vals(intervals, &interval, packets > 0);
    }
    const double interval = median((double *)intervals->data, intervals->len);
    for (size_t i = 0; i < count; i++)
        probes[i].time -= probes[i].is_overdue ? interval : 0;
}

static int compare_probes(const void *left, const void *right)
{
    const Probe *a = left;
    const Probe *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return b->state - a->state; /* failures first, whichever way the file runs */
}

/* Returns the longest gap that is no silence. Only regular probes have such a limit. */
static double measure_gaps(const Probe *probes, size_t count, Spacing *found)
{
    const size_t first = found->gaps->len;
    bool repeats_states = false;
    for (const Probe *last = probes, *probe = last + 1; probe < probes + count; last++, probe++) {
        const double gap = time_between(last, probe);
        if (probe->state == STATE_PAUSED || last->state == STATE_PAUSED)
            continue;
        if (gap > 0)
            g_array_append_val(found->gaps, gap);
        repeats_states |= gap > 0 && probe->state == last->state;
        found->ties += gap == 0;
        found->clash = gap == 0 && probe->state != last->state ? probe->line : found->clash;
    }
    found->repeats_states |= repeats_states;
    if (!repeats_states)
        return HUGE_VAL;
    double *gaps = &g_array_index(found->gaps, double, first);
    const size_t gap_count = found->gaps->len - first;
    const double interval = median(gaps, gap_count);
    size_t regular = 0;
    for (size_t i = 0; i < gap_count; i++)
        regular += fabs(gaps[i] - interval) <= interval / 2;
    return regular * 2 > gap_count ? fmax(SECONDS_PER_DAY, SILENT_INTERVALS * interval) : HUGE_VAL;
}

static void pair_probes(const Probe *probes, size_t count, double longest_gap, Reading *reading)
{
    History *history = &reading->history;
    const Probe *failed = NULL;
    bool fell_silent = false;
    for (const Probe *probe = probes; probe < probes + count; probe++) {
        history->probes.count += probe->state != STATE_PAUSED;
        history->probes.ups += probe->state == STATE_UP;
        fell_silent = failed && (fell_silent || time_between(probe - 1, probe) > longest_gap);
        if (probe->state == STATE_DOWN && !failed)
            failed = probe;
        if (!failed || (probe->state == STATE_DOWN && probe + 1 < probes + count))
            continue;
        const double seconds = time_between(failed, probe);
        if (probe->state != STATE_UP || fell_silent)
            skipped_add(&history->skipped[probe->state == STATE_UP ? SKIP_SILENT : SKIP_OPEN],
                        failed->line);
        else if (seconds > 0)
            g_array_append_val(reading->seconds, seconds);
        failed = NULL;
    }
}

bool probes_find_outages(Reading *reading, const GPtrArray *targets, bool has_zone, const Input *in)
{
    g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(double));
    Spacing found = {.gaps = gaps};
    History *history = &reading->history;
    for (size_t t = 0; t < targets->len; t++) {
        GArray *target = targets->pdata[t];
        Probe *probes = (Probe *)target->data;
        if (!unfold_clock(probes, target->len, has_zone, in))
            return false;
        if (in->source.is_ping)
            backdate_overdue(probes, target->len);
        g_array_sort(target, compare_probes);
        const double longest_gap = measure_gaps(probes, target->len, &found);
        pair_probes(probes, target->len, in->source.is_nagios ? HUGE_VAL : longest_gap, reading);
    }
    history->count = reading->seconds->len;
    history->probes.targets = targets->len;
    if (found.repeats_states && !in->source.is_nagios) /* which logs only changes */
        history->probes.interval = median((double *)gaps->data, gaps->len);
    return found.clash == 0 || found.ties * 4 <= history->probes.count ||
           refuse(in, "%s %zu clashes with a probe at the same time; name --target-column",
                  in->source.numbered, found.clash);
}
