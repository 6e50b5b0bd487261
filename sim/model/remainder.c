/*
 * The residual life of renewal theory (Cox, Renewal Theory, 1962, chapter 5). A call at a random
 * moment meets each outage in proportion to its length, and at a uniform point of it. So with S(t)
 * the share of outages longer than t, what is left has the density S(t) / E[T].
 *
 * If outages last 1 min and 9 min equally often, nine calls in ten meet a long one, and 4.1 min is
 * left on average.
 *
 * Everything follows from the first two moments of the excess, max(T - t, 0). A distribution has
 * them in closed form. A history's S is straight between knots, so they are tabulated there.
 */
#include "sim/model/remainder.h"

#include "common/sort.h"
#include "sim/model/distribution.h"

#include <assert.h>
#include <float.h>
#include <gsl/gsl_integration.h>
#include <math.h>

/* A difference below this share of its terms has lost too many digits to be used. */
static const double CANCELLED = 1e-6;

/* Slopes that cancel to this share were equal, but for rounding. */
static const double SAME_SLOPE = 1e-9;

typedef struct {
    double first;  /* E[max(T - t, 0)], the integral of S from t on */
    double second; /* half the mean of its square, the integral of that */
} Excess;

typedef struct {
    double time;
    double share, slope; /* S just after it, and how fast it falls there */
    Excess excess;
} Knot;

struct Remainder {
    Recovery whole;
    double mean;
    double start, end; /* of the whole outages */
    size_t count;      /* 0 unless it is a history */
    Knot knots[];
};

/* A straight piece of S that ends at `share`, `width` before a point whose excess is known. */
static Excess excess_before(Excess after, double share, double slope, double width)
{
    return (Excess){after.first + width * (share + slope * width / 2),
                    after.second + width * (after.first + width * (share / 2 + slope * width / 6))};
}

/* The last knot that is at or before `time`, and has at least `excess` left. */
static const Knot *find_knot(const Remainder *remainder, double time, double excess)
{
    size_t low = 0;
    for (size_t high = remainder->count; low + 1 < high;) {
        const size_t middle = low + (high - low) / 2;
        const Knot *knot = &remainder->knots[middle];
        *(knot->time <= time && knot->excess.first >= excess ? &low : &high) = middle;
    }
    return &remainder->knots[low];
}

static Excess excess_at(const Remainder *remainder, double time)
{
    const Recovery *whole = &remainder->whole;
    if (isinf(time) ||
        (remainder->count > 0 && time >= remainder->knots[remainder->count - 1].time))
        return (Excess){0, 0};
    if (remainder->count > 0) {
        const Knot *knot = find_knot(remainder, time, 0);
        const double end_share = knot->share - knot->slope * (knot[1].time - knot->time);
        return excess_before(knot[1].excess, end_share, knot->slope, knot[1].time - time);
    }
    const double mean = recovery_partial_mean(whole, time, INFINITY);
    const double first = fmax(mean - time * recovery_probability(whole, time, INFINITY), 0);
    return (Excess){
        first, fmax(whole->kind->moment(whole, 2, time, INFINITY) - time * (mean + first), 0) / 2};
}

/* E[min(T, time)], which keeps its digits where the excess is nearly the whole mean. */
static double head_of(const Recovery *whole, double time)
{
    return recovery_partial_mean(whole, 0, time) +
           time * recovery_probability(whole, time, INFINITY);
}

static double remainder_probability(const Recovery *met, double from, double to)
{
    const Remainder *remainder = met->remainder;
    const double after = excess_at(remainder, to).first;
    if (remainder->count == 0 && after > remainder->mean / 2)
        return (head_of(&remainder->whole, to) - head_of(&remainder->whole, from)) /
               remainder->mean;
    return (excess_at(remainder, from).first - after) / remainder->mean;
}

static double weighted_share(double time, void *whole)
{
    return time * recovery_probability(whole, time, INFINITY);
}

static double remainder_partial_mean(const Recovery *met, double from, double to)
{
    const Remainder *remainder = met->remainder;
    const Excess a = excess_at(remainder, from);
    const Excess b = excess_at(remainder, to);
    if (isinf(to))
        return (from * a.first + a.second) / remainder->mean;
    const double integral = from * a.first - to * b.first + (a.second - b.second);
    /* Far below the tail the second moments cancel, or are infinite. There it is integrated. */
    if (remainder->count > 0 || integral > CANCELLED * a.second)
        return integral / remainder->mean;
    Recovery whole = remainder->whole;
    const double corner = fmin(fmax(remainder->start, from), to);
    to = fmin(to, remainder->end);
    double sum = (corner - from) * (corner + from) / 2;
    double high = to;
    while (high > corner) { /* an octave at a time, each nearly a polynomial */
        double octave = 0;
        gsl_integration_qk15(&(gsl_function){weighted_share, &whole}, fmax(high / 2, corner), high,
                             &octave, &(double){0}, &(double){0}, &(double){0});
        sum += octave;
        if (high * high < DBL_EPSILON * sum)
            break;
        high /= 2;
    }
    return sum / remainder->mean;
}

static double remainder_moment(const Recovery *met, int power, double from, double to)
{
    assert(power < 2);
    return (power == 0 ? remainder_probability : remainder_partial_mean)(met, from, to);
}

static double draw_from_knots(const Remainder *remainder, Random *random)
{
    const double excess = random_unit(random) * remainder->mean;
    const Knot *knot = find_knot(remainder, HUGE_VAL, excess);
    const double area = knot->excess.first - excess;
    const double root = sqrt(fmax(knot->share * knot->share - 2 * knot->slope * area, 0));
    return knot->time + 2 * area / (knot->share + root);
}

static void remainder_sample(const Recovery *met, bool by_length, Random *random, double *times_ns,
                             size_t count)
{
    assert(!by_length);
    const Remainder *remainder = met->remainder;
    if (remainder->count == 0)
        remainder->whole.kind->sample_ns(&remainder->whole, true, random, times_ns, count);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = fmax(remainder->count > 0 ? draw_from_knots(remainder, random) * NS_PER_SECOND
                                                : times_ns[i] * random_unit(random),
                           DBL_MIN);
}

static double remainder_tail_index(const Recovery *met)
{
    return recovery_tail_index(&met->remainder->whole) - 1;
}

/* Calls meet outages in proportion to their length, so the reach of the whole ones will do. */
static double remainder_reach(const Recovery *met)
{
    const bool is_heavy = isfinite(remainder_tail_index(met));
    return is_heavy ? recovery_tail_quantile(met, NEGLIGIBLE_SHARE)
                    : recovery_reach(&met->remainder->whole);
}

static Extent remainder_extent(const Recovery *met)
{
    const Remainder *remainder = met->remainder;
    return (Extent){.end = remainder_reach(met),
                    .scale = remainder->mean,
                    .has_steps =
                        remainder->count > 0 || !isnan(recovery_sharp_end(&remainder->whole))};
}

static const Distribution REMAINDER = {
    .name = "remainder",
    .moment = remainder_moment,
    .sample_ns = remainder_sample,
    .tail_index = remainder_tail_index,
    .reach = remainder_reach,
    .extent = remainder_extent,
};

/*
 * A history's parts are uniforms and constants. A first pass notes, at each of their ends, how S
 * and its slope change there. A second pass sums those changes from the longest outage back.
 */
static void tabulate(Remainder *remainder)
{
    Knot *knots = remainder->knots;
    size_t count = 1;
    Part part;
    for (size_t cursor = 0; recovery_next_part(&remainder->whole, &cursor, &part);) {
        const Extent extent = recovery_extent(&part.recovery);
        const double slope =
            extent.start < extent.end ? part.weight / (extent.end - extent.start) : 0;
        knots[count++] =
            (Knot){.time = extent.end, .share = slope > 0 ? 0 : part.weight, .slope = slope};
        if (slope > 0)
            knots[count++] = (Knot){.time = extent.start, .slope = -slope};
    }
    sort_by_first(knots, count, sizeof *knots);

    Knot later = {.time = knots[count - 1].time}; /* S just before the knot that follows */
    for (size_t i = count; i-- > 0;) {
        const Knot change = knots[i];
        const double width = later.time - change.time;
        knots[i] = (Knot){change.time, later.share + later.slope * width, later.slope,
                          excess_before(later.excess, later.share, later.slope, width)};
        later = knots[i];
        later.share += change.share;
        later.slope = fabs(later.slope + change.slope) > SAME_SLOPE * fabs(change.slope)
                          ? later.slope + change.slope
                          : 0;
    }
    remainder->count = count;
}

bool remainder_for(Recovery *met, const Recovery *whole, const Calls *calls, Error *error)
{
    *met = *whole;
    if (calls->availability == 0)
        return true;
    if (recovery_tail_index(whole) <= 1)
        return fail_input(error, "outages with an infinite mean leave the service no availability; "
                                 "give the pareto a shape above 1");
    size_t parts = 0;
    for (size_t cursor = 0;
         whole->kind->next_part && recovery_next_part(whole, &cursor, &(Part){0});)
        parts++;
    Remainder *remainder = g_malloc0(sizeof *remainder + (2 * parts + 1) * sizeof(Knot));
    remainder->whole = *whole;
    if (parts > 0) {
        tabulate(remainder);
    } else {
        const Extent extent = recovery_extent(whole);
        remainder->start = extent.start;
        remainder->end = isnan(recovery_sharp_end(whole)) ? HUGE_VAL : extent.end;
    }
    remainder->mean = excess_at(remainder, 0).first;
    *met = (Recovery){.kind = &REMAINDER, .remainder = remainder};
    return true;
}

void remainder_free(Recovery *met)
{
    g_clear_pointer(&met->remainder, g_free);
}
