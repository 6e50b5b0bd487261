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

typedef struct {
    const Mixture *mixture;
    const Survival *whole; /* if set, the table is of what is left of these outages */
    GArray *points;
} Builder;

static SurvivalPoint point_at(const Builder *builder, double time)
{
    const Survival *whole = builder->whole;
    const double share =
        whole ? survival_at(whole, time, &(size_t){0}).excess / whole->points[0].excess
              : mixture_probability(builder->mixture, time, INFINITY);
    return (SurvivalPoint){time, share, 0};
}

static SurvivalPoint last_point(const Builder *builder)
{
    return g_array_index(builder->points, SurvivalPoint, builder->points->len - 1);
}

static bool is_straight(SurvivalPoint from, SurvivalPoint middle, SurvivalPoint to)
{
    const double bend = fabs(middle.share - (from.share + to.share) / 2);
    const double allowed =
        fmin(ALLOWED_BEND * sqrt(from.share), STEEPEST_DROP * from.share) + NEXT_TO_NOTHING;
    return (bend <= allowed && from.share - to.share <= STEEPEST_DROP) ||
           to.time - from.time <= NARROWEST_PIECE * to.time + PICOSECOND;
}

/* Extends the table to `time`, halving each piece until it is straight. */
static void extend(const Builder *builder, double time)
{
    SurvivalPoint pending[64] = {point_at(builder, time)};
    for (size_t depth = 1; depth > 0;) {
        const SurvivalPoint from = last_point(builder);
        const SurvivalPoint to = pending[depth - 1];
        const SurvivalPoint middle = point_at(builder, (from.time + to.time) / 2);
        if (depth == COUNT_OF(pending) || is_straight(from, middle, to))
            g_array_append_vals(builder->points, &pending[--depth], 1);
        else
            pending[depth++] = middle;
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

static void tabulate(Survival *survival, const Mixture *mixture, const Survival *whole,
                     double until)
{
    const Builder builder = {mixture, whole, g_array_new(false, false, sizeof(SurvivalPoint))};
    find_corners(survival, mixture);
    SurvivalPoint last = {0, 1, 0};
    g_array_append_val(builder.points, last);
    for (size_t corner = 0; last.share > NEXT_TO_NOTHING && last.time < until;
         last = last_point(&builder)) {
        while (corner < survival->corner_count && survival->corners[corner] <= last.time)
            corner++;
        const double next = fmin(fmax(2 * last.time, 1 / NS_PER_SECOND), until);
        extend(&builder,
               corner < survival->corner_count ? fmin(next, survival->corners[corner]) : next);
    }
    survival->count = builder.points->len;
    survival->points = (void *)g_array_free(builder.points, false);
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
    const bool is_met_midway = calls->availability > 0;
    Survival whole = {.calls = *calls};
    tabulate(&whole, mixture, NULL, until);
    const SurvivalPoint *end = &whole.points[whole.count - 1];
    integrate(&whole, 1, is_met_midway || isinf(until) ? mixture_excess(mixture, end->time) : 0);
    if (!is_met_midway) {
        *survival = whole;
        return;
    }
    *survival = (Survival){.calls = *calls};
    tabulate(survival, mixture, &whole, end->time); /* see remainder.c */
    /* What lies beyond is about as long as the outages there, or longer under a power law. */
    const SurvivalPoint last = survival->points[survival->count - 1];
    const double length = fmax(end->share > 0 ? end->excess / end->share : 0,
                               last.time / (mixture_tail_index(mixture) - 2));
    integrate(survival, calls_outage_share(calls), isinf(until) ? last.share * length : 0);
    survival_free(&whole);
}

void survival_rescale(Survival *survival, double scale)
{
    for (size_t i = 0; i < survival->count; i++) {
        survival->points[i].time *= scale;
        survival->points[i].excess *= scale;
    }
    for (size_t i = 0; i < survival->corner_count; i++)
        survival->corners[i] *= scale;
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
