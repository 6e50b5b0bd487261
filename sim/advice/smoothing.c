#include "sim/advice/smoothing.h"

#include "sim/model/distribution.h"
#include "sim/model/fit.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MOST_DEALT = 20000, MOST_KERNELS = 150, SCORING_BINS = 200 };

/* A kernel estimate has no tails of its own, so this share of it is a lognormal. */
static const double TAIL_SHARE = 0.05;

/* In logarithms of time: the spread of a history that has none, and the narrowest kernel and bin.
 */
static const double DEFAULT_SIGMA = 0.1;
static const double LEAST_SIGMA = 1e-6;
static const double LEAST_BIN_RATIO = 1.001;

static void deal_fold(Folds *folds, size_t fold, const Recovery *history, const uint8_t *fold_of,
                      size_t dealt)
{
    double *next = folds->storage + fold * dealt;
    for (int is_held_out = 0; is_held_out <= 1; is_held_out++) {
        const double *first = next;
        for (size_t i = 0; i < dealt; i++)
            if ((fold_of[i] == fold) == is_held_out)
                *next++ = history->durations[(2 * i + 1) * history->duration_count / (2 * dealt)];
        (is_held_out ? folds->held_out : folds->training)[fold] =
            recovery_of_history(first, (size_t)(next - first), history->resolution);
    }
}

Folds folds_deal(const Recovery *history, uint64_t seed)
{
    const size_t dealt = MIN(history->duration_count, (size_t)MOST_DEALT);
    if (dealt < 2)
        return (Folds){0};
    const size_t count = MIN(dealt, (size_t)FOLDS);
    Folds folds = {.count = count, .storage = g_new(double, count *dealt)};

    uint8_t fold_of[MOST_DEALT] = {0};
    Random random = random_stream(seed, STREAM_FOLDS, 0);
    for (size_t i = 0; i < dealt; i++) { /* Fisher and Yates's shuffle, inside out */
        const size_t other = (size_t)(random_unit(&random) * (double)(i + 1));
        fold_of[i] = fold_of[other];
        fold_of[other] = (uint8_t)(i % count);
    }
    for (size_t fold = 0; fold < count; fold++)
        deal_fold(&folds, fold, history, fold_of, dealt);
    return folds;
}

/* That family's fit or, if it has none, the exponential's. */
static Recovery fit_of(const Distribution *family, const Recovery *history)
{
    Fit fit;
    if (!fit_one(family, history->durations, history->duration_count, &fit))
        fit_one(&EXPONENTIAL, history->durations, history->duration_count, &fit);
    return fit.recovery;
}

/* In logarithms of time. */
static double kernel_width(Smoother smoother, const Recovery *history, const Recovery *lognormal)
{
    const size_t count = history->duration_count;
    const double sigma = lognormal->kind == &LOGNORMAL ? lognormal->parameters[1] : DEFAULT_SIGMA;
    const double range = log(history->durations[count - 1] / history->durations[0]);
    return fmax(smoother.kernel_share * sigma * pow((double)count, -0.2), range / MOST_KERNELS);
}

/* Durations within one width of each other share a kernel, which keeps their mean. */
static void add_kernels(const Recovery *history, double width, double weight, Mixture *mixture)
{
    const double *durations = history->durations;
    for (size_t first = 0, end = 0; first < history->duration_count; first = end) {
        const double limit = durations[first] * exp(width);
        double sum = 0;
        while (end < history->duration_count && durations[end] <= limit)
            sum += durations[end++];
        const double mean = sum / (double)(end - first);
        const double sigma =
            fmax(hypot(width, fmin(history->resolution / 2 / mean, 1)), LEAST_SIGMA);
        const Recovery kernel = {.kind = &LOGNORMAL,
                                 .parameters = {mean * exp(-sigma * sigma / 2), sigma}};
        const double share = (double)(end - first) / (double)history->duration_count;
        mixture_add(mixture, weight * share, &kernel);
    }
}

void smoothing_apply(Smoother smoother, const Recovery *history, double weight, Mixture *mixture)
{
    Recovery fit = fit_of(smoother.family ? smoother.family : &LOGNORMAL, history);
    if (smoother.family) {
        mixture_add(mixture, weight, &fit);
        return;
    }
    add_kernels(history, kernel_width(smoother, history, &fit), weight * (1 - TAIL_SHARE), mixture);
    /* The tail keeps the mean too. As fitted, it can hold days of downtime that were never seen. */
    if (fit.kind == &LOGNORMAL) {
        const double mean = gsl_stats_mean(history->durations, 1, history->duration_count);
        fit.parameters[1] = fmax(sqrt(2 * log(mean / fit.parameters[0])), LEAST_SIGMA);
    }
    mixture_add(mixture, weight * TAIL_SHARE, &fit);
}

/* By bins no narrower than the resolution, so that memorising the rounding gains nothing. */
static double log_likelihood(const Mixture *mixture, const Recovery *held_out)
{
    const double *durations = held_out->durations;
    const size_t count = held_out->duration_count;
    const double ratio =
        fmax(pow(durations[count - 1] / durations[0], 1.0 / SCORING_BINS), LEAST_BIN_RATIO);
    double sum = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const double from =
            fmin(durations[first] / sqrt(ratio), durations[first] - held_out->resolution / 2);
        const double to =
            fmax(durations[first] * sqrt(ratio), durations[first] + held_out->resolution / 2);
        while (end < count && durations[end] <= to)
            end++;
        sum += (double)(end - first) * log(mixture_probability(mixture, from, to) + DBL_MIN);
    }
    return sum;
}

Smoother smoothing_choose(const Folds *folds)
{
    /* From the plainest; a later one has to do clearly better. */
    static const Smoother choices[] = {{&EXPONENTIAL, 0}, {&LOGNORMAL, 0}, {&WEIBULL, 0},
                                       {&GAMMA, 0},       {NULL, 1},       {NULL, 0.5},
                                       {NULL, 0.2},       {NULL, 0.08}};
    static const double CLEARLY = 2; /* in log-likelihood */
    Smoother chosen = choices[0];
    double best = -HUGE_VAL;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        double score = 0;
        for (size_t fold = 0; fold < folds->count; fold++) {
            Mixture mixture = {0};
            smoothing_apply(choices[i], &folds->training[fold], 1, &mixture);
            score += log_likelihood(&mixture, &folds->held_out[fold]);
            mixture_free(&mixture);
        }
        if (score > best + CLEARLY) {
            best = score;
            chosen = choices[i];
        }
    }
    return chosen;
}
