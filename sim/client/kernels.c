/* Plain loops without branches, which the compiler turns into vector code for each target. */
#include "sim/client/kernels.h"

#include <math.h>

#define KERNEL static inline __attribute__((always_inline))

KERNEL size_t whole_groups(size_t count)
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

/* For `?:`, which the compiler would turn into a masked store: slow on AMD's processors. */
KERNEL double either(bool condition, double if_so, double if_not)
{
    const uint64_t mask = condition ? UINT64_MAX : 0;
    return (DoubleBits){.bits = ((DoubleBits){.value = if_so}.bits & mask) |
                                ((DoubleBits){.value = if_not}.bits & ~mask)}
        .value;
}

KERNEL size_t step(ActiveTrials *active, size_t count, DelayRule rule, bool grows)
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

KERNEL double value_at(const double *values, const double *others, size_t i)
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
KERNEL Moments summarise(const double *values, const double *others, size_t count)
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

/* NOLINTBEGIN(bugprone-macro-parentheses): TARGET is an attribute */
#define DEFINE_VERSION(NAME, TARGET, IS_SUPPORTED)                                                 \
    static bool NAME##_is_supported(void)                                                          \
    {                                                                                              \
        return IS_SUPPORTED;                                                                       \
    }                                                                                              \
    TARGET static void NAME##_seed(ActiveTrials *active, uint64_t first_seed, size_t count)        \
    {                                                                                              \
        seed(active, first_seed, count);                                                           \
    }                                                                                              \
    TARGET static size_t NAME##_step(ActiveTrials *active, size_t count, DelayRule rule)           \
    {                                                                                              \
        return rule.growth > 0 ? step(active, count, rule, true)                                   \
                               : step(active, count, rule, false);                                 \
    }                                                                                              \
    TARGET static void NAME##_coast(TrialResults *results, double delay_ns, size_t count)          \
    {                                                                                              \
        coast(results, delay_ns, count);                                                           \
    }                                                                                              \
    TARGET static void NAME##_measure(const TrialResults *results, MetricValues *values,           \
                                      size_t count)                                                \
    {                                                                                              \
        measure(results, values, count);                                                           \
    }                                                                                              \
    TARGET static Moments NAME##_summarise(const double *values, const double *others,             \
                                           size_t count)                                           \
    {                                                                                              \
        /* Two copies, so that neither tests `others` in its loop. */                              \
        return others ? summarise(values, others, count) : summarise(values, NULL, count);         \
    }                                                                                              \
    static const Kernels NAME = {#NAME,        NAME##_is_supported, NAME##_seed,     NAME##_step,  \
                                 NAME##_coast, NAME##_measure,      NAME##_summarise}
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_VERSION(portable, , true);

#ifdef __x86_64__
DEFINE_VERSION(avx2, __attribute__((target("avx2"))), __builtin_cpu_supports("avx2"));
DEFINE_VERSION(avx512, __attribute__((target("avx512f,avx512dq,avx512vl"))),
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"));
const Kernels *const KERNEL_VERSIONS[] = {&portable, &avx2, &avx512, NULL};
#else
const Kernels *const KERNEL_VERSIONS[] = {&portable, NULL};
#endif

const Kernels *kernels_best(void)
{
    const Kernels *best = &portable;
    for (const Kernels *const *version = KERNEL_VERSIONS; *version; version++)
        if ((*version)->is_supported())
            best = *version;
    return best;
}
