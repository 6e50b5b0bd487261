#include "sim/model/census.h"

#include <math.h>

enum { POINTS_A_CELL = 8 };

static const double RARE_MEETINGS = 0.05; /* expected, in a whole sample */
static const double LAST_SHARE = 1e-20;
static const double MOST_BIAS = 0.2; /* from rare values, in standard errors */

static double tail_time(const Recovery *recovery, bool is_upper, double share)
{
    const double time = (is_upper ? recovery_tail_quantile : recovery_quantile)(recovery, share);
    return fmax(time, 1 / NS_PER_SECOND);
}

/* A history has nothing between its durations, but for their spread. */
static double recorded_time(const Recovery *history, bool is_upper, double share, Random *random)
{
    const size_t rank = (size_t)(share * (double)history->duration_count);
    return fabs(history->durations[is_upper ? history->duration_count - 1 - rank : rank] +
                history->resolution * (random_unit(random) - 0.5));
}

/* Each cell holds half of what is left of the tail, or nearly all of it once that is rare. */
static void add_tail(Census *census, bool is_upper, double trials, Random *random)
{
    const Recovery *recovery = census->recovery;
    const double reach = is_upper ? recovery_reach(recovery) : HUGE_VAL;
    double share = 0.5;
    double from = tail_time(recovery, is_upper, share);
    while (share > LAST_SHARE && census->count + POINTS_A_CELL <= MOST_CENSUS_POINTS) {
        const bool is_rare = share * trials < RARE_MEETINGS;
        const double step = is_rare ? 0.6 : exp2(-1.0 / POINTS_A_CELL);
        const double to = tail_time(recovery, is_upper, share * pow(step, POINTS_A_CELL));
        for (int i = 0; i < POINTS_A_CELL; i++) {
            const double place = random_unit(random);
            const double time =
                recovery->durations
                    ? recorded_time(recovery, is_upper, share * pow(step, place), random)
                    : from * pow(to / from, (i + place) / POINTS_A_CELL);
            census->points[census->count++] =
                (CensusPoint){recovery_whole_ns(fmin(time, reach)), share * (1 - step),
                              random_unit(random), is_rare, 0};
            share *= step;
        }
        from = to;
        if (is_rare && !is_upper) /* the shortest outages hold no large values */
            break;
    }
}

/* Gives the outages their share and their blips, and adds the first failures that were blips. */
static void add_blips(Census *census, const Calls *calls, double trials, Random *random)
{
    enum { MOST_POINTS = 128 };
    const double rate = calls->failure_rate;
    const double outages = calls_outage_share(calls);
    for (CensusPoint *point = census->points; point < census->points + census->count; point++) {
        point->weight *= outages;
        point->blips = fmin(floor(log(random_unit(random)) / log(rate)), calls_most_blips(calls));
    }
    if (outages <= 0)
        census->count = 0;
    const double stride = ceil(calls_most_blips(calls) / MOST_POINTS);
    for (int i = 0; i * stride < calls_most_blips(calls); i++) {
        const double share = (1 - outages) * pow(rate, i * stride);
        census->points[census->count++] =
            (CensusPoint){0, share * (1 - pow(rate, stride)), random_unit(random),
                          i > 0 && share * trials < 1, i * stride};
    }
}

void census_take(Census *census, const Recovery *recovery, const Calls *calls, double trials)
{
    Random random = random_stream(0, STREAM_RECOVERY, 0);
    census->recovery = recovery;
    census->count = 0;
    add_tail(census, false, trials * calls_outage_share(calls) + 1, &random);
    add_tail(census, true, trials * calls_outage_share(calls) + 1, &random);
    if (calls->failure_rate > 0)
        add_blips(census, calls, trials, &random);
}

void shape_add(Shape *shape, double value, const CensusPoint *point)
{
    if (shape->sums[0] + shape->rare_weight == 0)
        shape->origin = value;
    const double distance = value - shape->origin;
    shape->varies |= distance != 0;
    double term = point->weight;
    if (point->is_rare) {
        shape->rare_weight += term;
        shape->rare_sum += term * distance;
        return;
    }
    for (size_t power = 0; power < COUNT_OF(shape->sums); power++) {
        shape->sums[power] += term;
        term *= distance;
    }
}

double shape_skew(const Shape *shape, double count)
{
    if (!shape->varies)
        return 0;
    const double weight = shape->sums[0];
    const double mean = shape->sums[1] / weight;
    const double variance = shape->sums[2] / weight - mean * mean;
    const double third = shape->sums[3] / weight - mean * (3 * variance + mean * mean);
    const double bias = fabs(shape->rare_sum - shape->rare_weight * mean) / weight;
    return bias < MOST_BIAS * sqrt(variance / count) ? fabs(third) / pow(variance, 1.5) : HUGE_VAL;
}

bool census_covers_recovery(const Recovery *recovery, double draws)
{
    Census census = {0};
    census_take(&census, recovery, &(Calls){0}, draws);
    Shape shape = {0};
    for (size_t i = 0; i < census.count; i++)
        shape_add(&shape, census.points[i].time_ns / NS_PER_SECOND, &census.points[i]);
    const double skew = shape_skew(&shape, draws);
    return draws >= SAMPLE_PER_SKEW * skew * skew;
}
