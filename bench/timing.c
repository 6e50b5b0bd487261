#include "bench/timing.h"

#include <string.h>

const Timing *timings_find(const Timings *timings, const Timing *like)
{
    for (size_t i = 0; i < timings->count; i++) {
        const Timing *row = &timings->rows[i];
        if (row->n == like->n && row->threads == like->threads &&
            strcmp(row->suite, like->suite) == 0 && strcmp(row->algorithm, like->algorithm) == 0)
            return row;
    }
    return NULL;
}

const Timing *curve_find(Curve curve, int64_t n)
{
    for (size_t i = 0; i < curve.count; i++) {
        if (curve.rows[i].n == n)
            return &curve.rows[i];
    }
    return NULL;
}

/* Its time in that round, or in the nearest that it took part in. */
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
