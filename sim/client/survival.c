#include "sim/client/survival.h"

#include "common/sort.h"

#include <assert.h>
#include <math.h>

static const double NEXT_TO_NOTHING = 1e-12; /* as a share of the outages */

/* A piece may drop this far, and its middle may stray from a straight line by this × sqrt(S). */
static const double STEEPEST_DROP = 0.01;
static const double ALLOWED_BEND = 5e-6;

/* A jump is never straight, so halving stops at this share of the time, plus a picosecond. */
static const double NARROWEST_PIECE = 1e-10;
static const double PICOSECOND = 1e-12;

static SurvivalPoint point_at(const Mixture *mixture, double time)
{
    return (SurvivalPoint){time, mixture_probability(mixture, time, INFINITY), 0};
}

static bool is_straight(SurvivalPoint from, SurvivalPoint middle, SurvivalPoint to)
{
    const double bend = fabs(middle.share - (from.share + to.share) / 2);
    const double allowed =
        fmin(ALLOWED_BEND * sqrt(from.share), STEEPEST_DROP * from.share) + NEXT_TO_NOTHING;
    return (bend <= allowed && from.share - to.share <= STEEPEST_DROP) ||
           to.time - from.time <= NARROWEST_PIECE * to.time + PICOSECOND;
}

/* Extends the table from its last point, halving each piece until it is straight. */
static void extend(GArray *points, const Mixture *mixture, SurvivalPoint from, SurvivalPoint to)
{
    const SurvivalPoint middle = point_at(mixture, (from.time + to.time) / 2);
    if (is_straight(from, middle, to)) {
        g_array_append_val(points, to);
    } else {
        extend(points, mixture, from, middle);
        extend(points, mixture, middle, to);
    }
}

static void find_corners(Survival *survival, const Mixture *mixture)
{
    for (size_t i = 0; i < mixture->count && survival->corner_count < MOST_CORNERS; i++) {
        const double end = recovery_sharp_end(&mixture->parts[i].recovery);
        if (!isnan(end))
            survival->corners[survival->corner_count++] = end;
    }
    sort_doubles(survival->corners, survival->corner_count);
}

/* An octave at a time, with a point at each corner. */
static void tabulate(Survival *survival, const Mixture *mixture, double until)
{
    GArray *points = g_array_new(false, false, sizeof(SurvivalPoint));
    SurvivalPoint last = {0, 1, 0};
    g_array_append_val(points, last);
    while (last.share > NEXT_TO_NOTHING && last.time < until) {
        double time = fmin(fmax(2 * last.time, 1 / NS_PER_SECOND), until);
        for (size_t i = 0; i < survival->corner_count; i++)
            time = survival->corners[i] > last.time ? fmin(time, survival->corners[i]) : time;
        const SurvivalPoint next = point_at(mixture, time);
        extend(points, mixture, last, next);
        last = next;
    }
    survival->count = points->len;
    survival->points = (void *)g_array_free(points, false);
}

/* Scales the shares by `weight`, and integrates them back from what lies beyond the table. */
static void integrate(Survival *survival, double weight, double beyond)
{
    SurvivalPoint *points = survival->points;
    for (size_t i = survival->count; i-- > 0;) {
        points[i].share *= weight;
        points[i].excess =
            i + 1 == survival->count
                ? weight * beyond
                : points[i + 1].excess + (points[i + 1].time - points[i].time) *
                                             (points[i].share + points[i + 1].share) / 2;
    }
}

void survival_build(Survival *survival, const Mixture *mixture, const Calls *calls, double until)
{
    Mixture met = mixture_as_met(mixture->parts, mixture->count, calls);
    *survival = (Survival){.calls = *calls};
    find_corners(survival, mixture);
    tabulate(survival, &met, until);
    const double end = survival->points[survival->count - 1].time;
    integrate(survival, calls_outage_share(calls), isinf(until) ? mixture_excess(&met, end) : 0);
    mixture_free(&met);
}

void survival_free(Survival *survival)
{
    g_free(survival->points);
    *survival = (Survival){0};
}

SurvivalPoint survival_at(const Survival *survival, double time, size_t *piece)
{
    const SurvivalPoint *points = survival->points;
    const size_t last = survival->count - 1;
    if (time >= points[last].time)
        return (SurvivalPoint){time, points[last].share, points[last].excess};
    assert(*piece < last);
    size_t leap = 1;
    for (; *piece + leap < last && points[*piece + leap].time <= time; leap *= 2)
        *piece += leap;
    for (leap /= 2; leap > 0; leap /= 2)
        *piece += *piece + leap < last && points[*piece + leap].time <= time ? leap : 0;

    const SurvivalPoint *from = &points[*piece];
    const SurvivalPoint *to = from + 1;
    const double share =
        to->share + (from->share - to->share) * (to->time - time) / (to->time - from->time);
    return (SurvivalPoint){time, share, to->excess + (to->time - time) * (share + to->share) / 2};
}

double survival_time_of(const Survival *survival, double share)
{
    size_t i = 0;
    while (i + 1 < survival->count && survival->points[i].share > share)
        i++;
    return survival->points[i].time;
}
