#include "bench/timing.h"

#include <glib.h>
#include <string.h>

bool timings_add(Timings *timings, const Timing *row)
{
    timings->rows = g_renew(Timing, timings->rows, timings->count + 1);
    timings->rows[timings->count++] = *row;
    return true;
}

void timings_free(Timings *timings)
{
    g_free(timings->rows);
    *timings = (Timings){0};
}

static bool is_of(const Timing *row, const char *suite, const char *algorithm, unsigned threads)
{
    return row->threads == threads && strcmp(row->suite, suite) == 0 &&
           strcmp(row->algorithm, algorithm) == 0;
}

const Timing *timings_find(const Timings *timings, const Timing *like)
{
    for (size_t i = 0; i < timings->count; i++) {
        const Timing *row = &timings->rows[i];
        if (row->n == like->n && is_of(row, like->suite, like->algorithm, like->threads))
            return row;
    }
    return NULL;
}

Curve timings_curve(const Timings *timings, const char *suite, const char *algorithm,
                    unsigned threads)
{
    size_t first = 0;
    while (first < timings->count && !is_of(&timings->rows[first], suite, algorithm, threads))
        first++;
    size_t end = first;
    while (end < timings->count && is_of(&timings->rows[end], suite, algorithm, threads))
        end++;
    return end > first ? (Curve){&timings->rows[first], end - first} : (Curve){0};
}

Curve timings_of_suite(const Timings *timings, const char *suite)
{
    Curve all = {0};
    for (size_t i = 0; i < timings->count; i++)
        if (strcmp(timings->rows[i].suite, suite) == 0 && all.count++ == 0)
            all.rows = &timings->rows[i];
    return all;
}

const Timing *curve_find(Curve curve, int64_t n)
{
    for (size_t i = 0; i < curve.count; i++) {
        if (curve.rows[i].n == n)
            return &curve.rows[i];
    }
    return NULL;
}

static double nearest_ns(const Timing *row, size_t round)
{
    for (size_t distance = 0; distance < FULL_ROUNDS; distance++) {
        if (distance <= round && row->round_ns[round - distance] > 0)
            return row->round_ns[round - distance];
        if (round + distance < FULL_ROUNDS && row->round_ns[round + distance] > 0)
            return row->round_ns[round + distance];
    }
    return row->ns.median;
}

Summary timing_ratio(const Timing *row, const Timing *baseline)
{
    double ratios[FULL_ROUNDS] = {row->ns.median / baseline->ns.median};
    size_t count = 0;
    for (size_t round = 0; round < FULL_ROUNDS; round++)
        if (row->round_ns[round] > 0)
            ratios[count++] = row->round_ns[round] / nearest_ns(baseline, round);
    return summarise(ratios, count > 0 ? count : 1);
}

bool timing_is_loose(const Timing *row)
{
    return row->ns.high - row->ns.low > row->ns.median / 5;
}

Label show_ns(double ns)
{
    return show_duration(ns * 1e-9);
}
