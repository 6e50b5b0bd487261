#include "sim/commands/advise/report.h"

#include "common/units.h"
#include "sim/advice/caution.h"
#include "sim/commands/call_words.h"
#include "sim/commands/labels.h"
#include "sim/model/walk.h"

#include <math.h>

enum {
    FEW_OUTAGES = 30,
    ROW_FIXED = ROW_TUNED + TUNED_FIXED,
    ROW_FIBONACCI = ROW_TUNED + TUNED_FIBONACCI
};

void advice_verdict(const Advice *advice, GString *out)
{
    const AdviceRow *row = &advice->rows[ROW_RECOMMENDED];
    g_string_append_printf(out, "Use %s. It ", row->policy.spec);
    words_of_schedule(out, &row->policy.rule, advice->problem.calls.attempt_time);
    if (advice->problem.herd > 0) {
        advice_fleet_verdict(advice, out);
        return;
    }
    if (row->means.gave_up == 1) {
        g_string_append_printf(
            out, ". No failed call gets through, and for %s the outage outlasts the limits.",
            show_share(advice->unsaved).text);
        if (advice->problem.calls.failure_rate == 0)
            g_string_append(out,
                            " But most real failures are blips, which retries do save: add your "
                            "--failure-rate, such as 2%.");
        g_string_append(out, "\n");
        return;
    }
    if (policy_can_give_up(&row->policy.rule))
        g_string_append_printf(out, ". %s of failed calls get through",
                               show_fine_share(1 - row->means.gave_up).text);
    else
        g_string_append(out, ". Every failed call gets through");
    if (!isnan(elapsed_percentile(row->elapsed, 50)))
        g_string_append_printf(out, ", half of those within %s and 99%% within %s",
                               show_duration(elapsed_percentile(row->elapsed, 50)).text,
                               show_duration(elapsed_percentile(row->elapsed, 99)).text);
    g_string_append_printf(out, ", and each makes %s attempts on average.\n",
                           show_number(1 + row->means.retries_made).text);
}

static double percent_above(const Advice *advice, size_t row)
{
    return 100 * fmax(advice_gap(advice, advice->rows[row].objective, advice->best_objective), 0);
}

static void add_limits(const Advice *advice, GString *out)
{
    const Problem *problem = &advice->problem;
    const double attempt_time = problem->calls.attempt_time;
    const fibretry_policy *policy = &advice->rows[ROW_RECOMMENDED].policy.rule;
    if (goal_has_limits(&problem->goal)) {
        const double longest = walk_call_time(
            (double)policy->retries, walk_latest_retry(policy, attempt_time), attempt_time);
        if (longest > 0)
            g_string_append_printf(out, "At worst a call takes %s in all. ",
                                   show_duration(longest).text);
        if (isnan(advice->question.max_time))
            g_string_append_printf(
                out,
                "With no --max-time, the limit is taken to be %s, by which 99.9%% of "
                "outages are over. ",
                show_duration(problem->max_time).text);
        if (advice->unsaved > 1e-9)
            g_string_append_printf(
                out, "No policy could save %s of failed calls: their outage outlasts the limit. ",
                show_share(advice->unsaved).text);
        else
            g_string_append(out, "No outage outlasts the limit. ");
    }
    if (attempt_time > 0)
        g_string_append(out,
                        "A call that timed out may still have been carried out, so it must be safe "
                        "to repeat: send an idempotency key.");
    if (out->len > 0)
        g_string_append(out, "\n");
}

static void add_caution(const Advice *advice, GString *out)
{
    const Caution *caution = &advice->caution;
    if (!caution->row)
        return;
    g_string_append(
        out, "These outages include no blips of a few seconds. Status pages leave those out, "
             "yet they are most real failures. ");
    if (advice->problem.calls.availability > 0)
        g_string_append_printf(out, "If %s of attempts fail anyway",
                               show_share(CAUTIOUS_FAILURE_RATE).text);
    else
        g_string_append_printf(out, "If there are %d blips of about %d s for each outage",
                               BLIPS_AN_OUTAGE, BLIP_MEAN_S);
    g_string_append_printf(
        out,
        ", the cautious choice is %s, and the recommendation is %s%% worse than it. If "
        "there are none, the cautious one is %s%% worse.\n",
        caution->row->policy.spec,
        show_number(round(100 * fmax(caution->recommended_loss_with_blips, 0))).text,
        show_number(round(100 * fmax(caution->loss_without_blips, 0))).text);
}

static void add_backing_off(const Advice *advice, GString *out)
{
    const Space *space = &advice->problem.recommended;
    const Means *ours = &advice->rows[ROW_RECOMMENDED].means;
    const Means *best = &advice->rows[ROW_OPTIMAL].means;
    g_string_append_printf(
        out,
        "Real blips come in bursts and hit many callers at once, so the recommendation "
        "backs off%s, from at least %s. The other rows need not, and show what that costs: "
        "a mean lag of %s against %s",
        space->jitter != FIBRETRY_JITTER_NONE ? " with jitter" : "",
        show_setting(space->min_delay, FEW_DIGITS).text, show_duration(ours->mean[METRIC_LAG]).text,
        show_duration(best->mean[METRIC_LAG]).text);
    if (ours->gave_up > best->gave_up + 1e-4)
        g_string_append_printf(out, ", and %s more of the failed calls lost",
                               show_share(ours->gave_up - best->gave_up).text);
    g_string_append(out, ". ");
}

static void add_gaps(const Advice *advice, GString *out)
{
    if (advice->problem.recommended.backs_off)
        add_backing_off(advice, out);
    else
        g_string_append_printf(
            out,
            "The recommendation is %.1f%% above the best possible schedule, Fibonacci at "
            "its best %.1f%%, and a fixed interval %.1f%%. ",
            percent_above(advice, ROW_RECOMMENDED), percent_above(advice, ROW_FIBONACCI),
            percent_above(advice, ROW_FIXED));
    if (advice->rows[ROW_OPTIMAL].policy.rule.delay_count > LONGEST_OPTIMUM * 9 / 10 &&
        percent_above(advice, ROW_OPTIMAL) > 0.1)
        g_string_append_printf(
            out,
            "The best schedule has more delays than a spec can hold, so the optimal row "
            "has its first %d, and gaps are to an estimate. ",
            LONGEST_OPTIMUM);
}

static void add_objective(const Advice *advice, GString *out)
{
    const Goal *goal = &advice->problem.goal;
    g_string_append_printf(
        out, "The objective is lag (the time lost after the service is back) + %s for each retry",
        show_duration(goal->price).text);
    if (goal_has_limits(goal))
        g_string_append_printf(
            out,
            " + %s for giving up, and gaps leave out the calls that no policy could save. "
            "--retry-price and --give-up-price change those.\n",
            show_duration(goal->give_up_price).text);
    else if (goal->kind == GOAL_PRICE)
        g_string_append(
            out, ". Raise --retry-price to spare the service, or lower it to be back sooner.\n");
    else
        g_string_append_printf(
            out,
            ", the price at which the best schedule meets your goal. The recommendation "
            "meets it with a mean lag of %s and %s retries.\n",
            show_duration(advice->rows[ROW_RECOMMENDED].means.mean[METRIC_LAG]).text,
            show_number(advice->rows[ROW_RECOMMENDED].means.retries_made).text);
}

static void add_outages(const Advice *advice, GString *out)
{
    const Outages *outages = &advice->outages;
    size_t count = 0;
    for (size_t s = 0; s < outages->count; s++)
        count += outages->shares[s] > 0;
    g_string_append(out, "The figures are for ");
    for (size_t s = 0, told = 0; s < outages->count; s++) {
        const Scenario *scenario = &outages->scenarios[s];
        if (outages->shares[s] == 0)
            continue;
        g_string_append(out, list_separator(told++, count, " and "));
        if (count > 1)
            g_string_append_printf(out, "%s ", show_share(outages->shares[s]).text);
        label_add(out, scenario->label);
        if (scenario->recovery.durations) {
            g_string_append(out, " (as ");
            smoothing_describe(outages->smoothers[s], &scenario->recovery, out);
            g_string_append(out,
                            outages->folds[s].count > 0 ? ", chosen by cross-validation)" : ")");
        }
    }
    g_string_append(out,
                    isnan(advice->rows[ROW_RECOMMENDED].held_out)
                        ? "."
                        : ". “Held out” is the objective on outages that the advice had not seen.");
    if (!isnan(advice->rows[ROW_RECOMMENDED].held_out) && goal_has_limits(&advice->problem.goal))
        g_string_append(
            out, " It can be far lower, as only the objective allows for outages longer than "
                 "any on record, and giving up on those costs most.");
    const Sensitivity *longer = &advice->sensitivities[0];
    const Sensitivity *shorter = &advice->sensitivities[1];
    if (longer->scale > 0)
        g_string_append_printf(
            out,
            " If outages turn out three times longer, the recommendation is %.0f%% above "
            "the best for those; if three times shorter, %.0f%%.",
            100 * fmax(longer->objective / longer->best_objective - 1, 0),
            100 * fmax(shorter->objective / shorter->best_objective - 1, 0));
    g_string_append(out, "\n");
}

static void add_few_outages(const Advice *advice, GString *out)
{
    for (size_t s = 0; s < advice->outages.count; s++) {
        const Scenario *scenario = &advice->outages.scenarios[s];
        const size_t outages = scenario->recovery.duration_count;
        if (outages > 0 && outages < FEW_OUTAGES && scenario->weight > 0) {
            label_add(out, scenario->label);
            g_string_append_printf(
                out,
                " has only %zu outage%s, too few to say much. Treat this advice as a rough "
                "guess.\n",
                outages, outages > 1 ? "s" : "");
        }
    }
}

void advice_details(const Advice *advice, GString *out)
{
    add_limits(advice, out);
    if (advice->problem.herd > 0)
        advice_fleet_details(advice, out);
    advice_warnings(advice, out);
    words_of_caller(out, &advice->problem.calls);
    g_string_append(out, "\n");
    add_gaps(advice, out);
    add_objective(advice, out);
    add_outages(advice, out);
    if (advice->problem.herd == 0)
        g_string_append(out,
                        "This holds for one client. Many need jitter, such as jitter=full, or they "
                        "all come back at once: add --clients and --capacity.\n");
}

static void add_restriction(const Advice *advice, GString *out)
{
    const AdviceRow *free_choice = &advice->unrestricted;
    const char *name = advice->question.target->name;
    if (!free_choice->policy.spec)
        return;
    const double loss =
        100 * advice_gap(advice, advice->rows[ROW_RECOMMENDED].objective, free_choice->objective);
    if (loss < 0.5)
        g_string_append_printf(out, "Keeping to what %s can run costs nothing here.\n", name);
    else
        g_string_append_printf(
            out,
            "Keeping to what %s can run adds %s%% to the %sobjective; otherwise the advice "
            "would be %s.\n",
            name, show_number(round(loss)).text,
            advice->unsaved > 0 ? "avoidable part of the " : "", free_choice->policy.spec);
}

void advice_settings(const Advice *advice, Findings *findings)
{
    const Question *question = &advice->question;
    const Policy *policy = &advice->rows[ROW_RECOMMENDED].policy;
    if (!question->target) {
        g_string_append_printf(
            findings->details,
            "For the client that you already use, add --for and one of %s. To retry a "
            "command:\n  fibretry --policy %s",
            TARGET_NAMES, policy->spec);
        if (question->calls.attempt_time > 0)
            g_string_append_printf(findings->details, " --timeout %.15gs",
                                   question->calls.attempt_time);
        if (!isnan(question->max_time))
            g_string_append_printf(findings->details, " --max-time %.15gs", question->max_time);
        g_string_append(findings->details, " -- COMMAND\n");
        return;
    }
    add_restriction(advice, findings->details);
    g_string_append_printf(findings->details, "The settings for %s are below. ",
                           question->target->name);
    const Export export = {policy->rule, question->calls.attempt_time,
                           isnan(question->max_time) ? 0 : question->max_time};
    target_write(question->target, &export, findings->settings, findings->details);
    g_string_append(findings->settings, "\n");
}

void advice_warnings(const Advice *advice, GString *out)
{
    add_few_outages(advice, out);
    add_caution(advice, out);
}
