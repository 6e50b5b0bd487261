/*
 * For each target, in order of time, an outage runs from the first failed probe to the next good
 * one. So up 8:00, down 8:10, down 8:20, up 8:30, down 8:40 holds one outage of 20 minutes, and
 * one that is still open. An outage during which the monitor was paused has no known end either.
 */
#include "sim/history/probes.h"

#include "common/sort.h"
#include "sim/history/remarks.h"

#include <math.h>
#include <stdlib.h>

static int compare_probes(const void *left, const void *right)
{
    const Probe *a = left;
    const Probe *b = right;
    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (int)b->state - (int)a->state; /* failures first, whichever way the file runs */
}

/* To the microsecond, which a double still holds after decades. */
static double time_between(const Probe *earlier, const Probe *later)
{
    return round((later->time - earlier->time) * 1e6) / 1e6;
}

static void pair_probes(const Probe *probes, size_t count, double *seconds, ProbeFindings *found)
{
    const Probe *failed = NULL;
    for (const Probe *probe = probes; probe < probes + count; probe++) {
        found->summary.count += probe->state != STATE_PAUSED;
        found->summary.ups += probe->state == STATE_UP;
        if (probe->state == STATE_DOWN && !failed)
            failed = probe;
        if (probe->state == STATE_UP && failed) {
            seconds[failed->row] = time_between(failed, probe);
            found->outages += seconds[failed->row] > 0;
            failed = NULL;
        }
        const bool is_last = probe + 1 == probes + count || probe[1].target != probe->target;
        found->summary.targets += is_last;
        if (failed && (is_last || probe->state == STATE_PAUSED)) {
            skipped_add(&found->open, failed->line);
            failed = NULL;
        }
    }
}

/* Leaves the interval at 0 if states strictly alternate: that is a log of changes. */
static void measure_gaps(const Probe *probes, size_t count, double *gaps, ProbeFindings *found)
{
    size_t gap_count = 0;
    bool alternates = true;
    for (const Probe *probe = probes + 1; probe < probes + count; probe++) {
        const Probe *last = probe - 1;
        if (probe->target != last->target || probe->state == STATE_PAUSED ||
            last->state == STATE_PAUSED)
            continue;
        const double gap = time_between(last, probe);
        if (gap > 0) {
            gaps[gap_count++] = gap;
            alternates &= probe->state != last->state;
            continue;
        }
        found->repeats++;
        if (probe->state != last->state && found->clashes[0] == 0) {
            found->clashes[0] = last->line < probe->line ? last->line : probe->line;
            found->clashes[1] = last->line < probe->line ? probe->line : last->line;
        }
    }
    if (alternates)
        return;
    sort_doubles(gaps, gap_count);
    found->summary.interval = (gaps[(gap_count - 1) / 2] + gaps[gap_count / 2]) / 2;
}

bool probes_find_outages(Probe *probes, size_t count, double *seconds, ProbeFindings *found,
                         Error *error)
{
    *found = (ProbeFindings){0};
    if (count == 0)
        return true;
    qsort(probes, count, sizeof *probes, compare_probes);
    double *gaps = malloc(count * sizeof *gaps);
    if (!gaps)
        return fail_memory(error);
    pair_probes(probes, count, seconds, found);
    measure_gaps(probes, count, gaps, found);
    free(gaps);
    return true;
}
