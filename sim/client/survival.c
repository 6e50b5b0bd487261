#include "sim/client/survival.h"

#include "common/array.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the outages: the table ends at the first, and a policy is followed to the second. */
static const double NEXT_TO_NOTHING = 1e-12;
static const double FOLLOWED_DOWN_TO = 1e-9;

/* A piece may drop this far, and its middle may stray from a straight line by this × sqrt(S). */
static const double STEEPEST_DROP = 0.01;
static const double ALLOWED_BEND = 5e-6;

/* A jump is never straight, so halving stops at this share of the time. */
static const double NARROWEST_PIECE = 1e-10;

typedef struct {
    Survival *survival;
    const Mixture *mixture;
    bool failed;
} Builder;

static SurvivalPoint point_at(const Builder *builder, double time)
{
    return (SurvivalPoint){time, mixture_probability(builder->mixture, time, INFINITY), 0};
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
    array_sort(survival->corners, survival->corner_count);
}

bool survival_build(Survival *survival, const Mixture *mixture, double scale, Error *error)
{
    *survival = (Survival){0};
    find_corners(survival, mixture);
    Builder builder = {.survival = survival, .mixture = mixture};
    append(&builder, (SurvivalPoint){0, 1, 0});
    for (size_t corner = 0; !builder.failed;) {
        const SurvivalPoint last = survival->points[survival->count - 1];
        if (last.share <= NEXT_TO_NOTHING)
            break;
        while (corner < survival->corner_count && survival->corners[corner] <= last.time)
            corner++;
        const double next = fmax(2 * last.time, 1e-9);
        extend(&builder,
               corner < survival->corner_count ? fmin(next, survival->corners[corner]) : next);
    }
    if (builder.failed) {
        survival_free(survival);
        return fail_memory(error);
    }

    SurvivalPoint *points = survival->points;
    points[survival->count - 1].excess =
        scale * mixture_excess(mixture, points[survival->count - 1].time);
    for (size_t i = survival->count; i-- > 0;) {
        points[i].time *= scale;
        if (i + 1 < survival->count)
            points[i].excess = points[i + 1].excess + (points[i + 1].time - points[i].time) *
                                                          (points[i].share + points[i + 1].share) /
                                                          2;
    }
    for (size_t i = 0; i < survival->corner_count; i++)
        survival->corners[i] *= scale;
    return true;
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

/* Many equal delays between two times: the lag is half a delay. */
static void add_stretch(double *mean, SurvivalPoint from, SurvivalPoint to, double delay)
{
    mean[METRIC_LAG] += (from.share - to.share) * delay / 2;
    mean[METRIC_RETRIES] += (from.excess - to.excess) / delay + (from.share - to.share) / 2;
}

Means survival_means(const Survival *survival, const fibretry_policy *policy)
{
    enum { ONE_BY_ONE = 160, LEAP_SHARE = 16 };
    const uint64_t singly =
        ONE_BY_ONE + (policy->family == FIBRETRY_LIST ? policy->delay_count : 0);
    Walk walk = walk_start(policy, DELAYS_NOMINAL);
    const double final_ns = walk_delay_ns(&walk, UINT64_MAX);
    Means means = {{NAN, NAN, NAN, 0, 0}, 0};
    SurvivalPoint from = survival->points[0];
    for (size_t piece = 0; from.share > FOLLOWED_DOWN_TO && walk.retry <= UINT64_MAX / 4;) {
        const bool is_single = walk.retry < singly;
        walk_leap(&walk, is_single ? 1 : walk.retry / LEAP_SHARE | 1);
        if (!is_single && walk.delay_ns == final_ns)
            break;
        const double delay = walk.delay_ns / NS_PER_SECOND;
        const SurvivalPoint to = survival_at(survival, walk.at_ns / NS_PER_SECOND, &piece);
        if (is_single) {
            means.mean[METRIC_LAG] += fmax(from.share * delay - (from.excess - to.excess), 0);
            means.mean[METRIC_RETRIES] += from.share;
        } else {
            add_stretch(means.mean, from, to, delay);
        }
        from = to;
    }
    add_stretch(means.mean, from, (SurvivalPoint){0}, final_ns / NS_PER_SECOND);
    return means;
}
