#include "sim/report/advice_report.h"

#include "common/units.h"
#include "sim/report/labels.h"
#include "sim/report/next_command.h"

#include <math.h>
#include <string.h>

enum {
    FEW_OUTAGES = 30,
    LONGEST_BLIP_SECONDS = 10,
    ROW_FIXED = ROW_TUNED + TUNED_FIXED,
    ROW_FIBONACCI = ROW_TUNED + TUNED_FIBONACCI
};

static double percent_above(double value, double reference)
{
    return 100 * fmax(value / reference - 1, 0);
}

void advice_verdict(const Advice *advice, Text *out)
{
    const AdviceRow *row = &advice->rows[ROW_RECOMMENDED];
    text_format(out,
                "Use %s. It takes %s %s an outage, and is back %s after the service is, on "
                "average.\n  fibretry --policy %s -- COMMAND\n",
                row->policy.spec, show_number(row->means.mean[METRIC_RETRIES]).text,
                row->means.mean[METRIC_RETRIES] < 1.005 ? "retry" : "retries",
                show_duration(row->means.mean[METRIC_LAG]).text, row->policy.spec);
}

static void add_gaps(const Advice *advice, Text *out)
{
    const AdviceRow *row = &advice->rows[ROW_RECOMMENDED];
    text_format(out,
                "The recommendation is within %.1f%% of the best possible schedule. The best "
                "Fibonacci schedule is "
                "within %.1f%%, and the best fixed interval within %.1f%%.",
                percent_above(row->objective, advice->best_objective),
                percent_above(advice->rows[ROW_FIBONACCI].objective, advice->best_objective),
                percent_above(advice->rows[ROW_FIXED].objective, advice->best_objective));
    const fibretry_policy *fibonacci = &advice->rows[ROW_FIBONACCI].policy.rule;
    if (fibonacci->cap_ns == fibonacci->base_ns)
        text_add(out, " Here Fibonacci does best when its cap keeps it from growing at all.");
    if (advice_gap(advice, ROW_OPTIMAL) > 0.001)
        text_format(out,
                    " The best schedule has more delays than a spec can hold, so the optimal row "
                    "has its first %d, and gaps are to an estimate.",
                    LONGEST_OPTIMUM);
    text_add(out, "\n");
}

static void add_price(const Advice *advice, Text *out)
{
    const Goal *goal = &advice->goal;
    text_format(out,
                "The objective is mean lag + %s × mean retries: one more retry is worth making if "
                "it saves that much waiting. ",
                show_duration(goal->price).text);
    if (goal->kind == GOAL_PRICE) {
        text_add(out, "Raise --retry-price to spare the service, or lower it to be back sooner.\n");
        return;
    }
    text_add(out, "At that price the best schedule meets your goal");
    text_add(out, goal_is_met(goal, &advice->rows[ROW_RECOMMENDED].means)
                      ? ", and so does the recommendation.\n"
                      : ". The recommendation is simpler and misses it; use the optimal list, or "
                        "ask for a stricter goal.\n");
}

static void add_belief(const Advice *advice, Text *out)
{
    text_add(out, "These figures are for ");
    for (size_t s = 0; s < advice->belief.count; s++) {
        const Scenario *scenario = &advice->belief.scenarios[s];
        text_add_separator(out, s, advice->belief.count, " and ");
        if (advice->belief.count > 1)
            text_format(out, "%s ", show_share(advice->belief.shares[s]).text);
        label_add(out, scenario->label);
        if (scenario->recovery.durations) {
            text_add(out, " (as ");
            smoothing_describe(advice->belief.smoothers[s], &scenario->recovery, out);
            text_add(out,
                     advice->belief.folds[s].count > 0 ? ", chosen by cross-validation)" : ")");
        }
    }
    text_add(out, ".");
    if (!isnan(advice->rows[ROW_RECOMMENDED].held_out))
        text_format(out,
                    " On outages held out from it, the advice scored %s, where the best fixed "
                    "interval scored %s.",
                    show_duration(advice->rows[ROW_RECOMMENDED].held_out).text,
                    show_duration(advice->rows[ROW_FIXED].held_out).text);
    const Surprise *longer = &advice->surprises[0];
    const Surprise *shorter = &advice->surprises[1];
    text_format(out,
                " If outages turn out three times longer, it is %.0f%% above the best schedule for "
                "those (objective %s); if three times shorter, %.0f%% (%s).\n",
                percent_above(longer->objective, longer->best_objective),
                show_duration(longer->objective).text,
                percent_above(shorter->objective, shorter->best_objective),
                show_duration(shorter->objective).text);
}

static void add_jitter(const Advice *advice, Text *out)
{
    text_add(out,
             "This holds for one client. Many clients need jitter, or they all come back at once.");
    const Means means = advice->jittered;
    if (!isnan(means.mean[METRIC_LAG]))
        text_format(
            out,
            " Adding jitter=full changes the objective by %+.0f%%: %s retries, and a lag of %s.",
            100 * (goal_value(&advice->goal, &means) / advice->rows[ROW_RECOMMENDED].objective - 1),
            show_number(means.mean[METRIC_RETRIES]).text,
            show_duration(means.mean[METRIC_LAG]).text);
    text_add(out, " To test it on many:\n");
    suggest_fleet(out, &advice->rows[ROW_RECOMMENDED].policy, advice->inputs);
}

void advice_details(const Advice *advice, Text *out)
{
    add_gaps(advice, out);
    add_price(advice, out);
    add_belief(advice, out);
    advice_warnings(advice, out);
    add_jitter(advice, out);
}

void advice_warnings(const Advice *advice, Text *out)
{
    const Scenario *recorded = NULL;
    bool has_blips = false;
    for (size_t s = 0; s < advice->belief.count; s++) {
        const Scenario *scenario = &advice->belief.scenarios[s];
        const size_t outages = scenario->recovery.duration_count;
        const double blips = recovery_probability(&scenario->recovery, 0, LONGEST_BLIP_SECONDS);
        has_blips |= advice->belief.shares[s] > 0 && blips > (outages > 0 ? 0 : 0.01);
        if (outages > 0 || strcasestr(scenario->name, "-incidents"))
            recorded = scenario;
        if (outages > 0 && outages < FEW_OUTAGES) {
            label_add(out, scenario->label);
            text_format(out,
                        " has only %zu outage%s, too few to say much. Treat this advice as a "
                        "rough guess.\n",
                        outages, outages > 1 ? "s" : "");
        }
    }
    if (recorded && !has_blips) {
        label_add(out, recorded->label);
        text_add(out, " has no blips of a few seconds. Status pages leave those out, yet they are "
                      "most real failures. To mix some in, add: --recovery exponential:mean=5s "
                      "--weight 9\n");
    }
}
