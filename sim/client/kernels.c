/* Plain loops without branches, which the compiler turns into vector code for each target. */
#include "sim/client/kernels.h"

#include "sim/model/vector.h"

#include <math.h>

/* Part of a kernel, and so compiled for its instruction set. */
#define INLINE static inline __attribute__((always_inline))

INLINE size_t whole_groups(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

KERNEL void seed(ActiveTrials *active, uint64_t first_seed, size_t count)
{
    const size_t end = whole_groups(count);
#pragma omp simd
    for (size_t i = 0; i < end; i++) {
        active->random[0][i] = fibretry_mix(first_seed + i, 0);
        active->random[1][i] = fibretry_mix(first_seed + i, 1);
    }
}

/* In place of `?:`, which the compiler would turn into a masked store: slow on AMD's processors. */
INLINE double either(bool condition, double if_so, double if_not)
{
    const uint64_t mask = condition ? UINT64_MAX : 0;
    return (DoubleBits){.bits = ((DoubleBits){.value = if_so}.bits & mask) |
                                ((DoubleBits){.value = if_not}.bits & ~mask)}
        .value;
}

INLINE size_t step_lanes(ActiveTrials *active, size_t count, DelayRule rule, bool grows)
{
    const size_t end = whole_groups(count);
    size_t waiting = 0;
#pragma omp simd reduction(+ : waiting)
    for (size_t i = 0; i < end; i++) {
        const uint64_t bits = fibretry_random_next(&active->random[0][i], &active->random[1][i]);
        const double previous = active->delay_ns[i];
        const double span = grows ? rule.span_ns + rule.growth * previous : rule.span_ns;
        const double drawn = rule.low_ns + floor(fibretry_unit(bits) * span);
        const double delay = drawn < rule.cap_ns ? drawn : rule.cap_ns;
        const bool is_waiting = active->left_ns[i] > 0;
        const double left = active->left_ns[i] - either(is_waiting, delay, 0);
        active->delay_ns[i] = either(is_waiting, delay, previous);
        active->retries[i] += either(is_waiting, 1, 0);
        active->left_ns[i] = left;
        waiting += left > 0 ? 1 : 0;
    }
    return waiting;
}

KERNEL size_t step(ActiveTrials *active, size_t count, DelayRule rule)
{
    return rule.growth > 0 ? step_lanes(active, count, rule, true)
                           : step_lanes(active, count, rule, false);
}

/* For a count below 2^52. AVX-512F has no such instruction, so it goes into 2^52's mantissa. */
INLINE double to_double(uint64_t count)
{
    return (DoubleBits){.bits = (DoubleBits){.value = 0x1p52}.bits | count}.value - 0x1p52;
}

KERNEL void scan(const Schedule *schedule, const double *times_ns, TrialResults *results)
{
    const ScheduledRetry *last = &schedule->table[schedule->count];
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++) {
        const double time = times_ns[i];
        uint64_t retries = 0;
        double delay = 0;
        double at = 0;
        const ScheduledRetry *retry = schedule->table;
        do {
            const bool is_down = retry->at_ns < time;
            const double next_at = retry[1].at_ns;
            const double next_delay = retry[1].delay_ns;
            retries += is_down;
            delay = is_down ? next_delay : delay;
            at = is_down ? next_at : at;
        } while (++retry < last);
        results->retries[i] = to_double(retries);
        results->delay_ns[i] = delay;
        results->lag_ns[i] = at - time;
    }
}

KERNEL void coast(TrialResults *results, double delay_ns, size_t count)
{
    const size_t end = whole_groups(count);
#pragma omp simd
    for (size_t i = 0; i < end; i++) {
        const double lag = results->lag_ns[i];
        const double needed = ceil(-lag / delay_ns);
        const double is_waiting = lag < 0 ? 1 : 0;
        const double more = needed > is_waiting ? needed : is_waiting;
        results->retries[i] += more;
        results->lag_ns[i] = lag + more * delay_ns;
        results->delay_ns[i] = is_waiting * delay_ns + (1 - is_waiting) * results->delay_ns[i];
    }
}

KERNEL void measure(const TrialResults *results, MetricValues *values, size_t count)
{
    const size_t end = whole_groups(count);
#pragma omp simd
    for (size_t i = 0; i < end; i++) {
        const double retries = results->retries[i];
        const double delay = results->delay_ns[i] * (1 / NS_PER_SECOND);
        const double lag = results->lag_ns[i] * (1 / NS_PER_SECOND);
        values->of[METRIC_COST][i] = retries * delay;
        values->of[METRIC_COST_AT_RECOVERY][i] = retries * (delay - lag);
        values->of[METRIC_COST_LAG][i] = retries * lag;
        values->of[METRIC_RETRIES][i] = retries;
        values->of[METRIC_LAG][i] = lag;
    }
}

INLINE double value_at(const double *values, const double *others, size_t i)
{
    return others ? values[i] - others[i] : values[i];
}

static Moments with_rest(Moments moments, const double *values, const double *others, size_t from,
                         size_t count)
{
    for (size_t i = from; i < count; i++)
        moments_add(&moments, value_at(values, others, i));
    return moments;
}

/* Each lane has its own sums, so that the order of additions is the same at any vector width. */
INLINE Moments summarise_lanes(const double *values, const double *others, size_t count)
{
    if (count < LANES)
        return with_rest((Moments){0}, values, others, 0, count);
    /* Near the mean, so that the squares do not cancel. */
    const double origin = value_at(values, others, 0);
    const size_t done = count / LANES * LANES;
    double sum[LANES];
    double squares[LANES];
    double min[LANES];
    double max[LANES];
#pragma omp simd
    for (size_t lane = 0; lane < LANES; lane++) {
        double lane_sum = 0;
        double lane_squares = 0;
        double lane_min = origin;
        double lane_max = origin;
        size_t row = 0;
        do {
            const double value = value_at(values, others, row + lane);
            lane_sum += value - origin;
            lane_squares += (value - origin) * (value - origin);
            lane_min = value < lane_min ? value : lane_min;
            lane_max = value > lane_max ? value : lane_max;
            row += LANES;
        } while (row < done);
        sum[lane] = lane_sum;
        squares[lane] = lane_squares;
        min[lane] = lane_min;
        max[lane] = lane_max;
    }
    for (size_t lane = 1; lane < LANES; lane++) {
        sum[0] += sum[lane];
        squares[0] += squares[lane];
        min[0] = min[lane] < min[0] ? min[lane] : min[0];
        max[0] = max[lane] > max[0] ? max[lane] : max[0];
    }
    const double shift = sum[0] / (double)done;
    const Moments moments = {(double)done, origin + shift, squares[0] - shift * sum[0], min[0],
                             max[0]};
    return done < count ? with_rest(moments, values, others, done, count) : moments;
}

/* Two copies, so that neither tests `others` in its loop. */
KERNEL Moments summarise(const double *values, const double *others, size_t count)
{
    return others ? summarise_lanes(values, others, count) : summarise_lanes(values, NULL, count);
}

const Kernels KERNELS = {seed, step, scan, coast, measure, summarise};
