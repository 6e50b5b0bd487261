#include "bench/growth.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

enum { MIN_POINTS = 3, MAX_POINTS = 128 };

static double same(double value)
{
    return value;
}

/* Each model is a straight line on its own axes. */
static const struct {
    const char *name;
    double (*x_of_n)(double);
    double (*y_of_time)(double);
    double (*estimate_of_slope)(double);
} models[] = {
    [GROWTH_EXPONENTIAL] = {"exponential", same, log, exp},
    [GROWTH_POWER] = {"power", log, log, same},
    [GROWTH_LOGARITHMIC] = {"logarithmic", log2, same, same},
};

bool growth_fit(Curve curve, GrowthModel model, int64_t from, Growth *growth)
{
    while (curve.count > 0 && (curve.rows->n < from || curve.count > MAX_POINTS))
        curve = (Curve){curve.rows + 1, curve.count - 1};
    if (curve.count < MIN_POINTS)
        return false;

    double x[MAX_POINTS];
    double y[MAX_POINTS];
    for (size_t i = 0; i < curve.count; i++) {
        x[i] = models[model].x_of_n((double)curve.rows[i].n);
        y[i] = models[model].y_of_time(curve.rows[i].ns.median);
    }
    struct {
        double intercept, slope, intercept_variance, covariance, slope_variance, residual;
    } line;
    gsl_fit_linear(x, 1, y, 1, curve.count, &line.intercept, &line.slope, &line.intercept_variance,
                   &line.covariance, &line.slope_variance, &line.residual);
    const double margin =
        gsl_cdf_tdist_Qinv(0.025, (double)(curve.count - 2)) * sqrt(line.slope_variance);
    const double total = gsl_stats_tss(y, 1, curve.count);
    *growth = (Growth){
        .model = model,
        .estimate = models[model].estimate_of_slope(line.slope),
        .low = models[model].estimate_of_slope(line.slope - margin),
        .high = models[model].estimate_of_slope(line.slope + margin),
        .r_squared = total > 0 ? fmax(0, 1 - line.residual / total) : 1,
        .n_min = curve.rows[0].n,
        .n_max = curve.rows[curve.count - 1].n,
    };
    return true;
}

const char *growth_model_name(GrowthModel model)
{
    return models[model].name;
}

Label show_growth(const Growth *growth)
{
    Label label = {""};
    switch (growth->model) {
    case GROWTH_EXPONENTIAL:
        snprintf(label.text, sizeof label.text, "%.3f^n", growth->estimate);
        break;
    case GROWTH_POWER:
        /* Adding zero turns -0.00 into 0.00. */
        snprintf(label.text, sizeof label.text, "n^%.2f",
                 round(100 * growth->estimate) / 100 + 0.0);
        break;
    case GROWTH_LOGARITHMIC:
        snprintf(label.text, sizeof label.text, "%.2f ns × log2 n", growth->estimate);
        break;
    }
    return label;
}

/* Where the two lines meet on log-log axes, given the log of their ratio at each end. */
static Crossover interpolate(int64_t n_low, double gap_low, int64_t n_high, double gap_high)
{
    const double share = gap_low / (gap_low - gap_high);
    return (Crossover){(double)n_low * pow((double)n_high / (double)n_low, share), n_low, n_high};
}

bool crossover_find(Curve challenger, Curve leader, Crossover *crossover)
{
    bool was_clearly_slower = false;
    bool is_clearly_faster = false;
    int64_t previous_n = 0;
    double previous_gap = -1;
    for (size_t i = 0; i < challenger.count; i++) {
        const Timing *ours = &challenger.rows[i];
        const Timing *theirs = curve_find(leader, ours->n);
        if (theirs == NULL)
            continue;
        const double gap = log(ours->ns.median / theirs->ns.median);
        if (previous_gap >= 0 && gap < 0)
            *crossover = interpolate(previous_n, previous_gap, ours->n, gap);
        was_clearly_slower = was_clearly_slower || ours->ns.low > theirs->ns.high;
        is_clearly_faster = ours->ns.high < theirs->ns.low;
        previous_n = ours->n;
        previous_gap = gap;
    }
    return was_clearly_slower && is_clearly_faster;
}
