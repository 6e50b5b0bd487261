/*
 * Trials come in fixed blocks, each with its own random stream. Threads take blocks in any order,
 * and their moments are merged in the blocks' order, so the threads never show in a result.
 */
#include "sim/client/monte_carlo.h"

#include "common/parallel.h"
#include "sim/client/trials.h"
#include "sim/model/walk.h"

#include <assert.h>
#include <math.h>

enum { LEAST_BLOCK_BATCHES = 16, MOST_BLOCKS = 1024 };

typedef struct {
    Moments metrics[METRIC_COUNT];
    Moments differences[METRIC_COUNT];
} Summary;

typedef struct {
    const Experiment *experiment;
    const Execution *execution;
    TrialRunner *runners;
    size_t workers, blocks;
    Histogram *histograms; /* by worker, policy and metric */
    Summary *summaries;    /* by block and policy */
    uint64_t block_trials;
} Run;

static Histogram *histograms_of(const Run *run, size_t worker, size_t policy)
{
    return &run->histograms[(worker * run->experiment->policy_count + policy) * METRIC_COUNT];
}

/* Copies, in order, the trials that succeeded in both `values` and `others`. Returns how many. */
static size_t keep_successes(MetricValues *to, const MetricValues *values,
                             const MetricValues *others, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const bool succeeded = values->of[METRIC_RETRIES][i] * others->of[METRIC_RETRIES][i] > 0;
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            to->of[metric][kept] = values->of[metric][i];
        kept += succeeded;
    }
    return kept;
}

/*
 * Without jitter or blips, a trial's cost follows from its number of retries. In a short schedule,
 * the histogram of retries has a bucket for each number, and so is an exact tally. The trials then
 * skip the moments of both metrics, and fill_from_tally() computes them at the end.
 */
static bool is_tallied(const TrialRunner *runner)
{
    return !runner->is_stepped && !runner->outruns_table && runner->calls.failure_rate == 0 &&
           runner->schedule.count < WHOLE_BUCKETS;
}

static bool follows_from_retries(Metric metric)
{
    return metric == METRIC_RETRIES || metric == METRIC_COST;
}

static void add_values(Moments *moments, const MetricValues *values, const MetricValues *others,
                       size_t count, bool tallied)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (tallied && follows_from_retries(metric))
            continue;
        const Moments more =
            KERNELS.summarise(values->of[metric], others ? others->of[metric] : NULL, count);
        moments_merge(&moments[metric], &more);
    }
}

static inline void count_with(int64_t (*bucket)(double), const MetricValues *values, size_t count,
                              bool tallied, Histogram *histograms)
{
    /* Interleaved, because one metric often hits the same bucket twice running. */
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 8
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            if (!tallied || metric != METRIC_COST)
                histograms[metric].counts[bucket(values->of[metric][i])]++;
    }
}

/* `ranges` are the moments so far, which tell whether any value lies outside the buckets. */
static void count_values(const MetricValues *values, size_t count, bool tallied,
                         const Moments *ranges, Histogram *histograms)
{
    bool is_spanned = true;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        is_spanned &= (tallied && follows_from_retries(metric)) || histogram_spans(&ranges[metric]);
    if (is_spanned)
        count_with(histogram_spanned_bucket, values, count, tallied, histograms);
    else
        count_with(histogram_bucket, values, count, tallied, histograms);
}

static void run_batch(const Run *run, const Draws *draws, uint64_t first_seed, Summary *summaries,
                      size_t worker)
{
    MetricValues first;
    MetricValues later;
    MetricValues kept[2];
    for (size_t policy = 0; policy < run->experiment->policy_count; policy++) {
        const TrialRunner *runner = &run->runners[policy];
        const bool can_give_up = policy_can_give_up(runner->policy);
        MetricValues *values = policy == 0 ? &first : &later;
        size_t count = draws->count;
        TrialResults results;
        trials_run(runner, draws, first_seed, &results);
        KERNELS.measure(&results, values, count);
        if (policy > 0 && (can_give_up || policy_can_give_up(run->runners[0].policy))) {
            const size_t pairs = keep_successes(&kept[0], values, &first, count);
            keep_successes(&kept[1], &first, values, count);
            add_values(summaries[policy].differences, &kept[0], &kept[1], pairs, false);
        } else if (policy > 0) {
            add_values(summaries[policy].differences, values, &first, count, false);
        }
        if (can_give_up) {
            count = keep_successes(kept, values, values, count);
            values = kept;
        }
        add_values(summaries[policy].metrics, values, NULL, count, is_tallied(runner));
        count_values(values, count, is_tallied(runner), summaries[policy].metrics,
                     histograms_of(run, worker, policy));
    }
}

static bool run_block(void *context, size_t block, size_t worker, Error *error)
{
    (void)error; /* a block cannot fail */
    const Run *run = context;
    const Experiment *experiment = run->experiment;
    Summary *summaries = &run->summaries[block * experiment->policy_count];
    const uint64_t jitter_key = random_key(run->execution->seed, STREAM_JITTER);
    Random random = random_stream(run->execution->seed, STREAM_RECOVERY, block);
    const uint64_t end = MIN((block + 1) * run->block_trials, experiment->trials);
    for (uint64_t trial = block * run->block_trials; trial < end; trial += BATCH) {
        Draws draws;
        draws.count = MIN(end - trial, BATCH);
        trials_draw(&draws, experiment->recovery, &experiment->calls, &random);
        run_batch(run, &draws, jitter_key + trial, summaries, worker);
    }
    if (worker == 0)
        execution_progress(run->execution, (double)end / (double)experiment->trials);
    return true;
}

static Summary merge_blocks(const Run *run, size_t policy)
{
    Summary total = {0};
    for (size_t block = 0; block < run->blocks; block++) {
        const Summary *own = &run->summaries[block * run->experiment->policy_count + policy];
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            moments_merge(&total.metrics[metric], &own->metrics[metric]);
            moments_merge(&total.differences[metric], &own->differences[metric]);
        }
    }
    return total;
}

static void fill_from_tally(const Run *run, size_t policy, Moments *totals)
{
    const Schedule *schedule = &run->runners[policy].schedule;
    for (size_t retry = 1; retry <= schedule->count; retry++) {
        const double n = (double)retry;
        const double cost = n * (schedule->table[retry].delay_ns * (1 / NS_PER_SECOND));
        uint64_t trials = 0;
        for (size_t worker = 0; worker < run->workers; worker++)
            trials +=
                histograms_of(run, worker, policy)[METRIC_RETRIES].counts[histogram_bucket(n)];
        if (trials == 0)
            continue;
        histograms_of(run, 0, policy)[METRIC_COST].counts[histogram_bucket(cost)] += trials;
        moments_merge(&totals[METRIC_RETRIES], &(Moments){(double)trials, n, 0, n, n});
        moments_merge(&totals[METRIC_COST], &(Moments){(double)trials, cost, 0, cost, cost});
    }
}

static Estimate supported_estimate(const Moments *moments, bool is_supported, Tail tail,
                                   double infinite_mean)
{
    Estimate estimate = moments_estimate(moments);
    if (!is_supported || tail != TAIL_LIGHT)
        estimate.low = estimate.high = NAN;
    if (tail == TAIL_INFINITE_MEAN)
        estimate.mean = infinite_mean;
    return estimate;
}

static void conclude(const Run *run, const Quadrature *quadrature, size_t policy, Sampled *result)
{
    const Experiment *experiment = run->experiment;
    Summary total = merge_blocks(run, policy);
    if (is_tallied(&run->runners[policy]))
        fill_from_tally(run, policy, total.metrics);
    double shares[PERCENTILES];
    for (int i = 0; i < PERCENTILES; i++)
        shares[i] = i / 100.0;
    bool has_interval[METRIC_COUNT];
    bool has_difference[METRIC_COUNT] = {false};
    coverage_judge(quadrature, &run->runners[policy], NULL, total.metrics, has_interval);
    if (policy > 0)
        coverage_judge(quadrature, &run->runners[policy], &run->runners[0], total.differences,
                       has_difference);

    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Moments *moments = &total.metrics[metric];
        Histogram *histogram = &histograms_of(run, 0, policy)[metric];
        for (size_t worker = 1; worker < run->workers; worker++)
            histogram_merge(histogram, &histograms_of(run, worker, policy)[metric], moments);
        histogram_quantiles(histogram, moments, metric == METRIC_RETRIES, shares,
                            result->percentiles[metric], PERCENTILES);

        const Tail tail = metric_tail(metric, &experiment->policies[policy], experiment->recovery);
        const Tail first = metric_tail(metric, &experiment->policies[0], experiment->recovery);
        result->metrics[metric] = supported_estimate(moments, has_interval[metric], tail, INFINITY);
        /* After a blip this metric is negative, and the histogram cannot hold that. */
        const bool can_be_negative =
            metric == METRIC_COST_AT_RECOVERY && experiment->calls.failure_rate > 0;
        for (int i = 0; can_be_negative && i < PERCENTILES; i++)
            result->percentiles[metric][i] = NAN;
        const double least = metric == METRIC_RETRIES ? 1 : 0;
        if (result->metrics[metric].low < least && !can_be_negative)
            result->metrics[metric].low = least;
        result->differences[metric] = supported_estimate(
            &total.differences[metric], has_difference[metric], tail > first ? tail : first, NAN);
    }
    const double trials = (double)experiment->trials;
    result->gave_up = (trials - total.metrics[METRIC_RETRIES].count) / trials;
}

void monte_carlo_run(const Experiment *experiment, const Execution *execution, Sampled *results)
{
    const size_t count = experiment->policy_count;
    assert(count > 0 && experiment->trials > 0 && execution->threads > 0);
    const uint64_t block_trials =
        BATCH * MAX(experiment->trials / BATCH / MOST_BLOCKS + 1, LEAST_BLOCK_BATCHES);
    const size_t blocks = (experiment->trials + block_trials - 1) / block_trials;
    const size_t workers = MIN(execution->threads, blocks);
    g_autofree TrialRunner *runners = g_new(TrialRunner, count);
    g_autofree Histogram *histograms = g_new0(Histogram, workers * count * METRIC_COUNT);
    g_autofree Summary *summaries = g_new0(Summary, blocks * count);
    for (size_t i = 0; i < count; i++)
        runners[i] =
            trials_prepare(&experiment->policies[i], experiment->recovery, &experiment->calls);
    Run run = {experiment, execution,  runners,   workers,
               blocks,     histograms, summaries, block_trials};
    parallel_run(workers, blocks, run_block, &run, NULL);

    Quadrature quadrature;
    quadrature.count = 0;
    if (!experiment->needs_no_intervals)
        quadrature_build(&quadrature, experiment->recovery, &experiment->calls,
                         (double)experiment->trials);
    for (size_t i = 0; i < count; i++)
        conclude(&run, &quadrature, i, &results[i]);
    for (size_t i = 0; i < count; i++)
        trials_free(&runners[i]);
}
