/*
 * The residual life of renewal theory (Cox, Renewal Theory, 1962, chapter 5). A call at a random
 * moment meets each outage in proportion to its length, and at a uniform point of it. So with S(t)
 * the share of outages longer than t, what is left has the density S(t) / E[T].
 *
 * If outages last 1 min and 9 min equally often, nine calls in ten meet a long one, and 4.1 min is
 * left on average.
 *
 * Its moments are integrals of t^power S(t). A distribution gives them by parts. A history's S is
 * straight between knots, so they are tabulated there.
 */
#include "sim/model/mixture.h"

#include "common/sort.h"
#include "sim/model/distribution.h"

#include <assert.h>
#include <math.h>

/* Slopes that cancel to this share were equal, but for rounding. */
static const double SAME_SLOPE = 1e-9;

typedef struct {
    double time;
    double share, slope; /* S just after it, and how fast it falls there */
    double beyond[2];    /* the integrals of S and of t S from here on */
} Knot;

struct Remainder {
    Recovery whole;
    double mean;
    size_t count; /* 0 unless it is a history */
    Knot knots[];
};

/* The last knot that is at or before `time`, and has at least `area` under S beyond it. */
static const Knot *find_knot(const Remainder *remainder, double time, double area)
{
    size_t low = 0;
    for (size_t high = remainder->count; low + 1 < high;) {
        const size_t middle = low + (high - low) / 2;
        const Knot *knot = &remainder->knots[middle];
        *(knot->time <= time && knot->beyond[0] >= area ? &low : &high) = middle;
    }
    return &remainder->knots[low];
}

/* The integral of t^power S(t) over an interval between this knot and the next. */
static double integral_after(const Knot *knot, int power, double from, double to)
{
    const double width = to - from;
    const double middle = from + width / 2;
    const double share = knot->share - knot->slope * (middle - knot->time);
    return width * (power == 0 ? share : share * middle - knot->slope * width * width / 12);
}

static double integral_by_knots(const Remainder *remainder, int power, double from, double to)
{
    to = fmin(to, remainder->knots[remainder->count - 1].time);
    const Knot *first = find_knot(remainder, from, 0);
    const Knot *last = find_knot(remainder, to, 0);
    if (first == last) /* past the last knot, S is 0 */
        return integral_after(first, power, from, to);
    return integral_after(first, power, from, first[1].time) +
           (first[1].beyond[power] - last->beyond[power]) +
           integral_after(last, power, last->time, to);
}

/* Outages that outlast the interval count for all of it, and those that end in it, up to their end.
 */
static double integral_by_parts(const Recovery *whole, int power, double from, double to)
{
    const double length = power == 0 ? to - from : (to - from) * (to + from);
    const double outlasting = isinf(to) ? 0 : length * recovery_probability(whole, to, INFINITY);
    const double ending = whole->kind->moment(whole, power + 1, from, to) -
                          from * (power == 0 ? 1 : from) * recovery_probability(whole, from, to);
    return (outlasting + fmax(ending, 0)) / (power + 1);
}

static double remainder_moment(const Recovery *met, int power, double from, double to)
{
    assert(power < 2);
    const Remainder *remainder = met->remainder;
    const double integral = remainder->count == 0
                                ? integral_by_parts(&remainder->whole, power, from, to)
                                : integral_by_knots(remainder, power, from, to);
    return integral / remainder->mean;
}

static double remainder_draw(const Recovery *met, bool by_length, Random *random)
{
    assert(!by_length);
    const Remainder *remainder = met->remainder;
    const double chance = random_unit(random);
    if (remainder->count == 0)
        return chance * remainder->whole.kind->draw_ns(&remainder->whole, true, random);
    const Knot *knot = find_knot(remainder, HUGE_VAL, chance * remainder->mean);
    const double area = knot->beyond[0] - chance * remainder->mean;
    const double root = sqrt(fmax(knot->share * knot->share - 2 * knot->slope * area, 0));
    return (knot->time + 2 * area / (knot->share + root)) * NS_PER_SECOND;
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
    .draw_ns = remainder_draw,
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
        knots[i] = (Knot){.time = change.time,
                          .share = later.share + later.slope * (later.time - change.time),
                          .slope = later.slope};
        for (int power = 0; power < 2 && i + 1 < count; power++)
            knots[i].beyond[power] =
                later.beyond[power] + integral_after(&knots[i], power, change.time, later.time);
        later = knots[i];
        later.share += change.share;
        later.slope = fabs(later.slope + change.slope) > SAME_SLOPE * fabs(change.slope)
                          ? later.slope + change.slope
                          : 0;
    }
    remainder->count = count;
}

Recovery remainder_for(const Recovery *whole, const Calls *calls)
{
    if (calls->availability == 0)
        return *whole;
    assert(recovery_tail_index(whole) > 1);
    size_t parts = 0;
    for (size_t cursor = 0;
         whole->kind->next_part && recovery_next_part(whole, &cursor, &(Part){0});)
        parts++;
    Remainder *remainder = g_malloc0(sizeof *remainder + (2 * parts + 1) * sizeof(Knot));
    remainder->whole = *whole;
    if (parts > 0)
        tabulate(remainder);
    remainder->mean =
        parts > 0 ? remainder->knots[0].beyond[0] : recovery_partial_mean(whole, 0, INFINITY);
    return (Recovery){.kind = &REMAINDER, .remainder = remainder};
}

void remainder_free(Recovery *met)
{
    g_clear_pointer(&met->remainder, g_free);
}
