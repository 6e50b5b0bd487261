#include "sim/client/survival.h"

#include "common/array.h"
#include "sim/model/distribution.h"

#include <math.h>
#include <stdlib.h>

static const double NEXT_TO_NOTHING = 1e-12;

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
    const double allowed = fmin(5e-6 * sqrt(from.share), 0.01 * from.share) + NEXT_TO_NOTHING;
    return (bend <= allowed && from.share - to.share <= 0.01) ||
           to.time - from.time <= 1e-10 * to.time + 1e-12;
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
        const Recovery *part = &mixture->parts[i].recovery;
        if (part->kind->is_range || part->kind == &CONSTANT)
            survival->corners[survival->corner_count++] = part->parameters[part->kind->is_range];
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
static void add_stretch(Toll *toll, SurvivalPoint from, SurvivalPoint to, double delay)
{
    toll->lag += (from.share - to.share) * delay / 2;
    toll->retries += (from.excess - to.excess) / delay + (from.share - to.share) / 2;
}

Toll survival_toll(const Survival *survival, const fibretry_policy *policy)
{
    enum { ONE_BY_ONE = 160, STRIDE_SHARE = 16 };
    const uint64_t singly =
        ONE_BY_ONE + (policy->family == FIBRETRY_LIST ? policy->delay_count : 0);
    const int64_t final_ns = fibretry_nominal_delay(policy, UINT64_MAX);
    Toll toll = {0, 0};
    SurvivalPoint from = survival->points[0];
    size_t piece = 0;
    double elapsed_ns = 0;
    for (uint64_t done = 0; from.share > 1e-9;) {
        const uint64_t stride = done < singly ? 1 : done / STRIDE_SHARE | 1;
        const int64_t delay_ns = fibretry_nominal_delay(policy, done + (stride + 1) / 2);
        if (done >= singly && (delay_ns == final_ns || done > UINT64_MAX / 4))
            break;
        const double delay = (double)delay_ns / NS_PER_SECOND;
        elapsed_ns += (double)stride * (double)delay_ns;
        const SurvivalPoint to = survival_at(survival, elapsed_ns / NS_PER_SECOND, &piece);
        if (stride > 1) {
            add_stretch(&toll, from, to, delay);
        } else {
            toll.lag += fmax(from.share * delay - (from.excess - to.excess), 0);
            toll.retries += from.share;
        }
        from = to;
        done += stride;
    }
    add_stretch(&toll, from, (SurvivalPoint){0}, (double)final_ns / NS_PER_SECOND);
    return toll;
}
