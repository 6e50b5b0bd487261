/*
 * Trials come in fixed blocks, each with its own random stream. Threads take blocks in any order,
 * and their moments are merged in the blocks' order, so the threads never show in a result.
 */
#include "sim/client/monte_carlo.h"

#include "common/parallel.h"
#include "sim/client/coverage.h"
#include "sim/model/walk.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { BLOCK_TRIALS = 16 * BATCH, ROUND_BLOCKS = 1024, TRIALS_WORTH_THREADS = 32768 };

typedef struct {
    Moments metrics[METRIC_COUNT];
    Moments differences[METRIC_COUNT];
} Summary;

typedef struct {
    const Experiment *experiment;
    const Execution *execution;
    TrialRunner *runners;
    size_t workers;
    Histogram *histograms; /* by worker, policy and metric */
    Summary *summaries;    /* by block of the round, and policy */
    Summary *totals;       /* by policy */
    uint64_t first_block;  /* of the round */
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
    const size_t count = draws->count;
    const fibretry_policy *policies = run->experiment->policies;
    const size_t policy_count = run->experiment->policy_count;
    MetricValues first;
    MetricValues later;
    MetricValues kept[2];
    for (size_t policy = 0; policy < policy_count; policy++) {
        const bool can_give_up = policy_can_give_up(&policies[policy]);
        Summary *summary = &summaries[policy];
        MetricValues *values = policy == 0 ? &first : &later;
        TrialResults results;
        trials_run(&run->runners[policy], draws, first_seed, &results);
        KERNELS.measure(&results, values, count);
        if (policy > 0 && (can_give_up || policy_can_give_up(&policies[0]))) {
            const size_t pairs = keep_successes(&kept[0], values, &first, count);
            keep_successes(&kept[1], &first, values, count);
            add_values(summary->differences, &kept[0], &kept[1], pairs, false);
        } else if (policy > 0) {
            add_values(summary->differences, values, &first, count, false);
        }

        const size_t successes = can_give_up ? keep_successes(kept, values, values, count) : count;
        values = can_give_up ? kept : values;
        const bool tallied = is_tallied(&run->runners[policy]);
        add_values(summary->metrics, values, NULL, successes, tallied);
        count_values(values, successes, tallied, summary->metrics,
                     histograms_of(run, worker, policy));
    }
}

static bool run_block(void *context, size_t job, size_t worker, Error *error)
{
    (void)error; /* a block cannot fail */
    const Run *run = context;
    const Experiment *experiment = run->experiment;
    Summary *summaries = &run->summaries[job * experiment->policy_count];
    memset(summaries, 0, experiment->policy_count * sizeof *summaries);

    const uint64_t block = run->first_block + job;
    const uint64_t jitter_key = random_key(run->execution->seed, STREAM_JITTER);
    Random random = random_stream(run->execution->seed, STREAM_RECOVERY, block);
    uint64_t trial = block * BLOCK_TRIALS;
    for (; trial < (block + 1) * BLOCK_TRIALS && trial < experiment->trials; trial += BATCH) {
        Draws draws;
        draws.count = MIN(experiment->trials - trial, BATCH);
        trials_draw(&draws, experiment->recovery, &experiment->calls, &random);
        run_batch(run, &draws, jitter_key + trial, summaries, worker);
    }
    if (worker == 0)
        execution_progress(run->execution, fmin((double)trial / (double)experiment->trials, 1));
    return true;
}

static void run_round(Run *run, size_t blocks)
{
    const size_t policy_count = run->experiment->policy_count;
    parallel_run(run->workers, blocks, run_block, run, NULL);
    for (size_t i = 0; i < blocks * policy_count; i++) {
        Summary *total = &run->totals[i % policy_count];
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            moments_merge(&total->metrics[metric], &run->summaries[i].metrics[metric]);
            moments_merge(&total->differences[metric], &run->summaries[i].differences[metric]);
        }
    }
}

static void fill_from_tally(const Run *run, size_t policy)
{
    const Schedule *schedule = &run->runners[policy].schedule;
    Moments *totals = run->totals[policy].metrics;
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
    const Summary *total = &run->totals[policy];
    if (is_tallied(&run->runners[policy]))
        fill_from_tally(run, policy);
    double shares[PERCENTILES];
    for (int i = 0; i < PERCENTILES; i++)
        shares[i] = i / 100.0;
    bool has_interval[METRIC_COUNT];
    bool has_difference[METRIC_COUNT] = {false};
    coverage_judge(quadrature, &run->runners[policy], NULL, total->metrics, has_interval);
    if (policy > 0)
        coverage_judge(quadrature, &run->runners[policy], &run->runners[0], total->differences,
                       has_difference);

    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Moments *moments = &total->metrics[metric];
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
            &total->differences[metric], has_difference[metric], tail > first ? tail : first, NAN);
    }
    const double trials = (double)experiment->trials;
    result->gave_up = (trials - total->metrics[METRIC_RETRIES].count) / trials;
}

/* Whether it would be over before a thread had started. Ten steps cost about as much as a trial. */
static bool is_short(const Run *run)
{
    const Experiment *experiment = run->experiment;
    const double trials = (double)experiment->trials;
    double work = trials * (double)experiment->policy_count;
    for (size_t i = 0; i < experiment->policy_count && work < TRIALS_WORTH_THREADS; i++)
        if (run->runners[i].is_stepped)
            work += trials / 10 *
                    walk_retries_within(&experiment->policies[i], experiment->calls.attempt_time,
                                        recovery_quantile(experiment->recovery, 0.9));
    return work < TRIALS_WORTH_THREADS;
}

void monte_carlo_run(const Experiment *experiment, const Execution *execution, Sampled *results)
{
    const size_t count = experiment->policy_count;
    assert(count > 0 && experiment->trials > 0 && execution->threads > 0);
    const uint64_t blocks = (experiment->trials + BLOCK_TRIALS - 1) / BLOCK_TRIALS;
    const size_t round = MIN(blocks, ROUND_BLOCKS);
    Run run = {.experiment = experiment,
               .execution = execution,
               .runners = g_new(TrialRunner, count),
               .summaries = g_new(Summary, round * count),
               .totals = g_new0(Summary, count)};
    for (size_t i = 0; i < count; i++)
        run.runners[i] =
            trials_prepare(&experiment->policies[i], experiment->recovery, &experiment->calls);
    run.workers = is_short(&run) ? 1 : MIN(execution->threads, round);
    run.histograms = g_new0(Histogram, run.workers * count * METRIC_COUNT);
    for (; run.first_block < blocks; run.first_block += ROUND_BLOCKS)
        run_round(&run, MIN(blocks - run.first_block, ROUND_BLOCKS));

    Quadrature quadrature;
    quadrature.count = 0;
    if (!experiment->needs_no_intervals)
        quadrature_build(&quadrature, experiment->recovery, &experiment->calls,
                         (double)experiment->trials);
    for (size_t i = 0; i < count; i++)
        conclude(&run, &quadrature, i, &results[i]);
    for (size_t i = 0; i < count; i++)
        trials_free(&run.runners[i]);
    g_free(run.runners);
    g_free(run.histograms);
    g_free(run.summaries);
    g_free(run.totals);
}
