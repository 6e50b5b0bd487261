#include "sim/model/skewness.h"

#include <math.h>

enum { NODES_A_CELL = 8 };

static const double RARE_MEETINGS = 0.05; /* a tail is rare if a sample expects fewer draws in it */
static const double MOST_BIAS = 0.2;      /* from rare values, in standard errors */

static double tail_time(const Recovery *recovery, bool is_upper, double share)
{
    const double time = (is_upper ? recovery_tail_quantile : recovery_quantile)(recovery, share);
    return fmax(time, 1 / NS_PER_SECOND);
}

/* A history's nodes must be recorded durations, spread by its resolution: none lie in between. */
static double recorded_time(const Recovery *history, bool is_upper, double share, Random *random)
{
    const size_t rank = (size_t)(share * (double)history->duration_count);
    return fabs(history->durations[is_upper ? history->duration_count - 1 - rank : rank] +
                history->resolution * (random_unit(random) - 0.5));
}

/* Goes out from the median in cells, each half of the remaining tail, or 98% of a rare one. */
static void add_tail(Quadrature *quadrature, bool is_upper, double trials, Random *random)
{
    const Recovery *recovery = quadrature->recovery;
    const double reach = is_upper ? recovery_reach(recovery) : HUGE_VAL;
    double share = 0.5;
    double from = tail_time(recovery, is_upper, share);
    while (share > NEGLIGIBLE_SHARE && quadrature->count + NODES_A_CELL <= MOST_NODES) {
        const bool is_rare = share * trials < RARE_MEETINGS;
        const double step = is_rare ? 0.6 : exp2(-1.0 / NODES_A_CELL);
        const double to = tail_time(recovery, is_upper, share * pow(step, NODES_A_CELL));
        for (int i = 0; i < NODES_A_CELL; i++) {
            const double place = random_unit(random);
            const double time =
                recovery->durations
                    ? recorded_time(recovery, is_upper, share * pow(step, place), random)
                    : from * pow(to / from, (i + place) / NODES_A_CELL);
            quadrature->nodes[quadrature->count++] =
                (Node){recovery_whole_ns(fmin(time, reach)), share * (1 - step),
                       random_unit(random), is_rare, 0};
            share *= step;
        }
        from = to;
        if (is_rare && !is_upper) /* the shortest outages hold no large values */
            break;
    }
}

/* Gives the outages their share and their blips, and adds the first failures that were blips. */
static void add_blips(Quadrature *quadrature, const Calls *calls, double trials, Random *random)
{
    enum { MOST_BLIP_NODES = 128 };
    const double rate = calls->failure_rate;
    const double outages = calls_outage_share(calls);
    for (Node *node = quadrature->nodes; node < quadrature->nodes + quadrature->count; node++) {
        node->weight *= outages;
        node->blips = fmin(floor(log(random_unit(random)) / log(rate)), calls_most_blips(calls));
    }
    if (outages <= 0)
        quadrature->count = 0;
    const double stride = ceil(calls_most_blips(calls) / MOST_BLIP_NODES);
    for (int i = 0; i * stride < calls_most_blips(calls); i++) {
        const double share = (1 - outages) * pow(rate, i * stride);
        quadrature->nodes[quadrature->count++] =
            (Node){0, share * (1 - pow(rate, stride)), random_unit(random),
                   i > 0 && share * trials < 1, i * stride};
    }
}

void quadrature_build(Quadrature *quadrature, const Recovery *recovery, const Calls *calls,
                      double trials)
{
    Random random = random_stream(0, STREAM_RECOVERY, 0);
    quadrature->recovery = recovery;
    quadrature->count = 0;
    add_tail(quadrature, false, trials * calls_outage_share(calls) + 1, &random);
    add_tail(quadrature, true, trials * calls_outage_share(calls) + 1, &random);
    if (calls->failure_rate > 0)
        add_blips(quadrature, calls, trials, &random);
}

void power_sums_add(PowerSums *powers, double value, const Node *node)
{
    if (powers->sums[0] + powers->rare_weight == 0)
        powers->origin = value;
    const double distance = value - powers->origin;
    powers->varies |= distance != 0;
    double term = node->weight;
    if (node->is_rare) {
        powers->rare_weight += term;
        powers->rare_sum += term * distance;
        return;
    }
    for (size_t power = 0; power < COUNT_OF(powers->sums); power++) {
        powers->sums[power] += term;
        term *= distance;
    }
}

double power_sums_skewness(const PowerSums *powers, double count)
{
    if (!powers->varies)
        return 0;
    const double weight = powers->sums[0];
    const double mean = powers->sums[1] / weight;
    const double variance = powers->sums[2] / weight - mean * mean;
    const double third = powers->sums[3] / weight - mean * (3 * variance + mean * mean);
    const double bias = fabs(powers->rare_sum - powers->rare_weight * mean) / weight;
    return bias < MOST_BIAS * sqrt(variance / count) ? fabs(third) / pow(variance, 1.5) : HUGE_VAL;
}

bool skewness_allows_interval(const Recovery *recovery, double draws)
{
    Quadrature quadrature = {0};
    quadrature_build(&quadrature, recovery, &(Calls){0}, draws);
    PowerSums powers = {0};
    for (size_t i = 0; i < quadrature.count; i++)
        power_sums_add(&powers, quadrature.nodes[i].time_ns / NS_PER_SECOND, &quadrature.nodes[i]);
    const double skew = power_sums_skewness(&powers, draws);
    return draws >= SAMPLE_PER_SKEW * skew * skew;
}
