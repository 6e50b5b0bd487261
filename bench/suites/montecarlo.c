/* The work of `fibsim run` against the loop that anyone would write first. */
#include "bench/suite.h"
#include "common/parallel.h"
#include "sim/compare/comparison.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { TRIALS = 1000000, LONGEST_OUTAGE = 600, TABLE_SIZE = 64 };
enum { PLAIN, PLAIN_TWICE, PLAIN_JITTER, OURS_1, OURS_2, OURS_JITTER_1, OURS_JITTER_2 };

static const Contender contenders[] = {
    [PLAIN] = {.name = "plain", .variant = PLAIN, .threads = 1},
    [PLAIN_TWICE] = {.name = "plain-twice", .variant = PLAIN_TWICE, .threads = 2},
    [PLAIN_JITTER] = {.name = "plain-jitter", .variant = PLAIN_JITTER, .threads = 1},
    [OURS_1] = {.name = "fibsim", .variant = OURS_1, .threads = 1},
    [OURS_2] = {.name = "fibsim", .variant = OURS_2, .threads = 2},
    [OURS_JITTER_1] = {.name = "fibsim-jitter", .variant = OURS_JITTER_1, .threads = 1},
    [OURS_JITTER_2] = {.name = "fibsim-jitter", .variant = OURS_JITTER_2, .threads = 2},
};

static const Ratio ratios[] = {
    {"fibonacci", OURS_1, PLAIN},
    {"fibonacci", OURS_2, OURS_1},
    {"with jitter=full", OURS_JITTER_1, PLAIN_JITTER},
    {"with jitter=full", OURS_JITTER_2, OURS_JITTER_1},
};

static const int64_t sizes[] = {TRIALS};

typedef struct {
    const Contender *contender;
    bool has_jitter;
    Policy policy;
    Scenario scenario;
    double delays[TABLE_SIZE];
} Work;

/* Checks against the known means of retries, lag and cost, without jitter and with it. */
static bool is_right(const Work *work, double retries, double lag, double cost)
{
    static const double known[][3] = {{11.38, 73.1333, 1767.3067}, {12.93, 124.1, 2832}};
    const double tolerance = 0.01;
    const double *means = known[work->has_jitter];
    return fabs(retries / means[0] - 1) < tolerance && fabs(lag / means[1] - 1) < tolerance &&
           fabs(cost / means[2] - 1) < tolerance;
}

static bool run_plain(void *context, size_t job, size_t worker, Error *error)
{
    (void)job, (void)worker, (void)error;
    const Work *work = context;
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    const bool has_jitter = work->has_jitter;
    double retries = 0;
    double lag = 0;
    double cost = 0;
    for (int trial = 0; rng && trial < TRIALS; trial++) {
        const double recovery = gsl_ran_flat(rng, 0, LONGEST_OUTAGE);
        double time = 0;
        double delay = 0;
        int n = 0;
        while (time < recovery && n < TABLE_SIZE) {
            delay = has_jitter ? gsl_ran_flat(rng, 0, work->delays[n]) : work->delays[n];
            time += delay;
            n++;
        }
        retries += n;
        lag += time - recovery;
        cost += n * delay;
    }
    gsl_rng_free(rng);
    return is_right(work, retries / TRIALS, lag / TRIALS, cost / TRIALS);
}

static bool run_ours(const Work *work)
{
    Comparison comparison = {.policies = &work->policy,
                             .policy_count = 1,
                             .scenarios = &work->scenario,
                             .scenario_count = 1,
                             .trials = TRIALS};
    comparison_run(&comparison, &(Execution){.seed = 1, .threads = work->contender->threads});
    const Estimate *metrics = comparison.scores->sampled.metrics;
    const bool right = is_right(work, metrics[METRIC_RETRIES].mean, metrics[METRIC_LAG].mean,
                                metrics[METRIC_COST].mean);
    comparison_free(&comparison);
    return right;
}

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    (void)n;
    Work *work = g_new0(Work, 1);
    if (!recovery_parse(&work->scenario.recovery, "uniform:max=10m", error)) {
        g_free(work);
        return NULL;
    }
    work->contender = contender;
    work->has_jitter = contender->variant == PLAIN_JITTER || contender->variant >= OURS_JITTER_1;
    work->policy.rule = fibretry_policy_of(FIBRETRY_FIBONACCI);
    work->policy.rule.jitter = work->has_jitter ? FIBRETRY_JITTER_FULL : FIBRETRY_JITTER_NONE;
    for (uint64_t k = 0; k < TABLE_SIZE; k++)
        work->delays[k] = (double)fibretry_nominal_delay(&work->policy.rule, k + 1) / NS_PER_SECOND;
    return work;
}

static bool run(void *context, uint64_t calls)
{
    const Work *work = context;
    const size_t threads = work->contender->threads;
    bool right = true;
    for (uint64_t i = 0; i < calls && right; i++)
        right = work->contender->variant < OURS_1
                    ? parallel_run(threads, threads, run_plain, context, &(Error){0})
                    : run_ours(work);
    return right;
}

const Suite montecarlo_suite = {
    .name = "montecarlo",
    .title = "The simulator against a plain loop",
    .by_default = true,
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .control = PLAIN,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .job_s = 1.5,
    .prepare = prepare,
    .run = run,
    .release = g_free,
    .ratios = ratios,
    .ratio_count = COUNT_OF(ratios),
    .control_twice = PLAIN_TWICE,
};
