#include "sim/client/survival.h"

#include "common/array.h"
#include "common/sort.h"

#include <math.h>
#include <stdlib.h>

static const double NEXT_TO_NOTHING = 1e-12; /* as a share of the outages */

/* A piece may drop this far, and its middle may stray from a straight line by this × sqrt(S). */
static const double STEEPEST_DROP = 0.01;
static const double ALLOWED_BEND = 5e-6;

/* A jump is never straight, so halving stops at this share of the time. */
static const double NARROWEST_PIECE = 1e-10;

typedef struct {
    Survival *survival;
    const Mixture *mixture;
    const Survival *whole; /* if set, the table is of what is left of these outages */
    bool failed;
} Builder;

static SurvivalPoint point_at(const Builder *builder, double time)
{
    const Survival *whole = builder->whole;
    const double share =
        whole ? survival_at(whole, time, &(size_t){0}).excess / whole->points[0].excess
              : mixture_probability(builder->mixture, time, INFINITY);
    return (SurvivalPoint){time, share, 0};
}

static void append(Builder *builder, SurvivalPoint point)
{
    Survival *survival = builder->survival;
    SurvivalPoint *points =
        array_reserve(survival->points, &survival->capacity, survival->count + 1, sizeof *points);
    builder->failed |= !points;
    if (points) {
        survival->points = points;
        points[survival->count++] = point;
    }
}

static bool is_straight(SurvivalPoint from, SurvivalPoint middle, SurvivalPoint to)
{
    const double bend = fabs(middle.share - (from.share + to.share) / 2);
    const double allowed =
        fmin(ALLOWED_BEND * sqrt(from.share), STEEPEST_DROP * from.share) + NEXT_TO_NOTHING;
    return (bend <= allowed && from.share - to.share <= STEEPEST_DROP) ||
           to.time - from.time <= NARROWEST_PIECE * to.time + 1e-12;
}

/* Extends the table to `time`, halving each piece until it is straight. */
static void extend(Builder *builder, double time)
{
    SurvivalPoint pending[64] = {point_at(builder, time)};
    for (size_t depth = 1; depth > 0 && !builder->failed;) {
        const SurvivalPoint from = builder->survival->points[builder->survival->count - 1];
        const SurvivalPoint to = pending[depth - 1];
        const SurvivalPoint middle = point_at(builder, (from.time + to.time) / 2);
        if (depth == COUNT_OF(pending) || is_straight(from, middle, to))
            append(builder, pending[--depth]);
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

static void tabulate(Builder *builder, double until)
{
    Survival *survival = builder->survival;
    find_corners(survival, builder->mixture);
    append(builder, (SurvivalPoint){0, 1, 0});
    for (size_t corner = 0; !builder->failed;) {
        const SurvivalPoint last = survival->points[survival->count - 1];
        if (last.share <= NEXT_TO_NOTHING || last.time >= until)
            break;
        while (corner < survival->corner_count && survival->corners[corner] <= last.time)
            corner++;
        const double next = fmin(fmax(2 * last.time, 1e-9), until);
        extend(builder,
               corner < survival->corner_count ? fmin(next, survival->corners[corner]) : next);
    }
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

bool survival_build(Survival *survival, const Mixture *mixture, const Calls *calls, double until,
                    Error *error)
{
    *survival = (Survival){.calls = *calls};
    Survival whole = {0};
    const bool is_met_midway = calls->availability > 0;
    Builder builder = {.survival = is_met_midway ? &whole : survival, .mixture = mixture};
    tabulate(&builder, until);
    if (!builder.failed) {
        const double end = builder.survival->points[builder.survival->count - 1].time;
        integrate(builder.survival, 1,
                  is_met_midway || isinf(until) ? mixture_excess(mixture, end) : 0);
        if (is_met_midway) { /* see remainder.c */
            builder = (Builder){survival, mixture, &whole, false};
            tabulate(&builder, end);
        }
    }
    if (!builder.failed && is_met_midway) {
        /* What lies beyond is about as long as the outages there, or longer under a power law. */
        const SurvivalPoint last = survival->points[survival->count - 1];
        const SurvivalPoint whole_last = whole.points[whole.count - 1];
        const double length = fmax(whole_last.share > 0 ? whole_last.excess / whole_last.share : 0,
                                   last.time / (mixture_tail_index(mixture) - 2));
        integrate(survival, calls_outage_share(calls), isinf(until) ? last.share * length : 0);
    }
    survival_free(&whole);
    if (builder.failed)
        survival_free(survival);
    return !builder.failed || fail_memory(error);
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
    free(survival->points);
    *survival = (Survival){0};
}

SurvivalPoint survival_at(const Survival *survival, double time, size_t *piece)
{
    const SurvivalPoint *points = survival->points;
    const size_t last = survival->count - 1;
    if (time >= points[last].time)
        return (SurvivalPoint){time, points[last].share, points[last].excess};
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
