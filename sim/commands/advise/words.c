#include "sim/commands/advise/report.h"

#include "sim/commands/call_words.h"
#include "sim/commands/labels.h"
#include "sim/model/walk.h"

enum { FEW_OUTAGES = 30 };

static const char *lost_unit(const Advice *advice)
{
    return isnan(advice->question.rate) ? "per million" : "a day";
}

/* What the simulation found for the recommendation (0), or for the user's policy (1). */
static void add_fleet_outcome(GString *out, const Fleet *study, size_t index)
{
    const FleetCase *simulated = &study->cases[index];
    const double back = fleet_estimate(study, simulated, FLEET_RECOVERED_99).mean;
    if (simulated->metrics[FLEET_COLLAPSED].mean > 0)
        g_string_append(out, "the service collapses");
    else if (isnan(back))
        g_string_append_printf(out, "%s of the clients are not back",
                               show_share(fleet_lost(simulated)).text);
    else
        g_string_append_printf(out, "99%% of the clients are back %s after recovery",
                               show_duration(back).text);
}

static void add_figure(GString *out, const char *before, Label ours, const char *after,
                       const char *today)
{
    g_string_append_printf(out, "%s%s%s", before, ours.text, after);
    if (today)
        g_string_append_printf(out, " (today %s)", today);
}

/* `old` is the policy that `row` replaces, or NULL. */
static void add_effect(const Advice *advice, const AdviceRow *row, const AdviceRow *old,
                       GString *out)
{
    const Means *today = &(old ? old : row)->means;
    if (advice->problem.herd > 0) {
        g_string_append_printf(out, "In a simulation of %s, ", advice->confirmation.outage.label);
        add_fleet_outcome(out, &advice->confirmation.fleet, row->kind == KIND_GIVEN);
        if (old)
            add_fleet_outcome(g_string_append(out, "; today "), &advice->confirmation.fleet, 1);
        g_string_append(out, ". ");
    } else if (!isnan(row->lost)) {
        const double before = old ? old->lost : calls_failing_share(&advice->problem.calls);
        g_string_append_printf(out, "It loses %s calls %s, against %s %s. ",
                               show_lost(advice, row->lost).text, lost_unit(advice),
                               show_lost(advice, before).text, old ? "today" : "with no retries");
    } else if (row->means.gave_up > 0 || today->gave_up > 0) {
        add_figure(out, "It gives up in ", show_share(row->means.gave_up), " of outages",
                   old ? show_share(today->gave_up).text : NULL);
        g_string_append(out, ". ");
    }
    const Label retries = show_number(row->means.retries_made);
    add_figure(out, "On average a failed call makes ", retries,
               g_str_equal(retries.text, "1") ? " retry" : " retries",
               old ? show_number(today->retries_made).text : NULL);
    if (row->means.gave_up < 1)
        add_figure(out, " and waits ", show_duration(row->means.mean[METRIC_LAG]),
                   " after recovery",
                   old && today->gave_up < 1 && old->flaw != FLAW_OVER_LOAD
                       ? show_duration(today->mean[METRIC_LAG]).text
                       : NULL);
    g_string_append(out, ". ");
}

/* "at most 9 retries, with jittered waits that grow ×2 from 1 s to 1 min" */
static void add_policy(const fibretry_policy *rule, GString *out)
{
    const bool wanders = rule->jitter == FIBRETRY_JITTER_DECORRELATED;
    const int64_t last_ns = wanders ? fibretry_delay_window(rule, rule->retries).high_ns
                                    : fibretry_nominal_delay(rule, rule->retries);
    const Label first = show_setting((double)rule->base_ns / NS_PER_SECOND, FEW_DIGITS);
    const char *jittered =
        policy_is_random(rule) && rule->jitter != FIBRETRY_JITTER_ONCE ? "jittered " : "";
    if (rule->retries == 1) {
        g_string_append_printf(out, "one retry, after a %swait of %s", jittered, first.text);
        return;
    }
    if (rule->retries == FIBRETRY_UNLIMITED)
        g_string_append(out, "unlimited");
    else
        g_string_append_printf(out, "at most %s", show_number((double)rule->retries).text);
    g_string_append_printf(out, " retries, with %swaits ", jittered);
    if (last_ns == rule->base_ns) {
        g_string_append_printf(out, "of %s", first.text);
        return;
    }
    if (wanders || rule->family == FIBRETRY_LIST)
        g_string_append(out, "that grow");
    else if (rule->family == FIBRETRY_EXPONENTIAL)
        g_string_append_printf(out, "that grow ×%g", rule->factor);
    else
        g_string_append(out, rule->family == FIBRETRY_LINEAR ? "that grow linearly"
                                                             : "that grow by Fibonacci's rule");
    g_string_append_printf(out, " from %s to %s", first.text,
                           show_setting((double)last_ns / NS_PER_SECOND, FEW_DIGITS).text);
}

/* The user's first policy is the one that they run today. */
static void add_verdict(const Advice *advice, GString *out)
{
    static const char *const reasons[] = {
        [FLAW_OVER_LIMITS] = "Your policy can pass your limits. ",
        [FLAW_OVER_LOAD] = "Your policy overloads the service. ",
        [FLAW_UNSCORED] = "Your policy retries too often to be scored. ",
        [FLAW_GIVES_UP] = "Your policy gives up; if it must, add --max-time. ",
        [FLAW_MISSES_GOAL] = "Your policy misses your goal. ",
        [FLAW_NO_JITTER] =
            "Your policy has no jitter, so clients that fail together retry together. ",
        [FLAW_WORSE] = ""};
    const AdviceRow *ours = &advice->rows[ROW_RECOMMENDED];
    const AdviceRow *own = advice->given_count > 0 ? &advice->rows[ROW_GIVEN] : NULL;
    if (own && own->flaw == FLAW_NONE) {
        add_effect(advice, own, NULL, g_string_append(out, "Your policy is fine as it is. "));
        g_string_append(out, "Starting afresh, the advice would be:");
    } else {
        add_policy(&ours->policy.rule, g_string_append(out, own ? "Change to " : "Use "));
        g_string_append(out, ours->policy.rule.jitter == FIBRETRY_JITTER_ONCE
                                 ? "; cut the first wait short at random, to spread the clients. "
                                 : ". ");
        add_effect(advice, ours, own && own->flaw != FLAW_UNSCORED ? own : NULL, out);
        g_string_append(out, own ? reasons[own->flaw] : "");
    }
    g_string_append_printf(out, "\n  %s\n", ours->policy.spec);
}

static void add_best_possible(const Advice *advice, GString *out)
{
    const bool is_fleet = advice->problem.herd > 0;
    const AdviceRow *best = &advice->rows[is_fleet ? advice->row_count - 1 : ROW_OPTIMAL];
    const Label wait = show_duration(best->means.mean[METRIC_LAG]);
    const double longest = advice->rows[ROW_RECOMMENDED].longest;
    if (longest < advice->question.max_time / 2)
        g_string_append_printf(
            out, "It uses only %s of the %s, as later retries would gain little. ",
            show_duration(longest).text, show_duration(advice->question.max_time).text);
    if (is_fleet) {
        g_string_append_printf(out, "The least possible wait within this load is %s, with %s.\n",
                               wait.text, best->policy.spec);
    } else if (!isnan(advice->question.max_time) && advice->unsaved > TIE) {
        const double lost = calls_failing_share(&advice->problem.calls) * advice->unsaved;
        g_autofree char *loss =
            isnan(best->lost)
                ? g_strdup_printf("%s of failed calls", show_share(advice->unsaved).text)
                : g_strdup_printf("%s calls %s", show_lost(advice, lost).text, lost_unit(advice));
        g_string_append_printf(
            out, "The best possible still loses %s, to outages that outlast the limit%s.\n", loss,
            advice->is_outlasted_on_record ? "" : ", though none on record does");
    } else {
        g_string_append_printf(out, "The best possible schedule makes %s retries and waits %s.\n",
                               show_number(best->means.retries_made).text, wait.text);
    }
}

static void add_assumptions(const Advice *advice, GString *out)
{
    const Assumed *assumed = &advice->assumed;
    const Question *question = &advice->question;
    const bool has_requests = question->caller == CALLER_REQUEST;
    if (assumed->outages) {
        label_add(g_string_append(out, "With no --history, this is for "),
                  advice->outages.scenarios[0].label);
        g_string_append(out, ". ");
    }
    if (assumed->time_limits)
        g_string_append(out, "The time limits are those of your policy. ");
    if (goal_has_limits(&advice->problem.goal) && isnan(question->max_time))
        g_string_append_printf(
            out, "The retries aim to outlast outages of %s; if a caller waits, add --max-time. ",
            show_duration(advice->problem.max_time).text);
    if (assumed->availability)
        g_string_append_printf(
            out, "It assumes requests at random moments (--caller) and %s uptime (%s). ",
            show_fine_share(question->calls.availability).text,
            question->probed_availability > 0 ? "as probed" : "--availability");
    else if (assumed->caller)
        g_string_append(out, "It assumes a held connection (--caller). ");
    if (assumed->blips && has_requests)
        g_string_append_printf(
            out,
            "It assumes that %s of attempts fail at random (--failure-rate); of the calls that "
            "meet an outage, about %s get through. ",
            show_share(question->calls.failure_rate).text,
            show_fine_share(1 - advice->without_blips.gave_up).text);
    else if (assumed->blips)
        g_string_append_printf(
            out,
            "It adds %d blips, outages of about %d s, for each long one; with none "
            "(--failure-rate 0), the wait is %s. ",
            BLIPS_AN_OUTAGE, BLIP_MEAN_S,
            show_duration(advice->without_blips.mean[METRIC_LAG]).text);
}

void advice_warnings(const Advice *advice, GString *out)
{
    add_assumptions(advice, out);
    for (size_t s = 0; s < advice->outages.count; s++) {
        const Scenario *scenario = &advice->outages.scenarios[s];
        const size_t outages = scenario->recovery.duration_count;
        if (outages > 0 && outages < FEW_OUTAGES && scenario->weight > 0) {
            label_add(out, scenario->label);
            g_string_append_printf(out,
                                   " has only %zu outage%s, too few for more than a rough guess. ",
                                   outages, outages > 1 ? "s" : "");
        }
    }
    findings_warn_of_traffic(out, advice->given, advice->given_count);
    g_string_append(out, out->len > 0 ? "\n" : "");
}

static void add_outages(const Advice *advice, GString *out)
{
    const Outages *outages = &advice->outages;
    g_string_append(out, "The figures are for");
    for (size_t s = 0; s < outages->count; s++) {
        const Scenario *scenario = &outages->scenarios[s];
        g_string_append(out, s > 0 ? list_separator(s, outages->count, " and ") : " ");
        if (outages->count > 1)
            g_string_append_printf(out, "%s ", show_share(outages->shares[s]).text);
        label_add(out, scenario->label);
        g_string_append(out, scenario->recovery.durations ? ", smoothed" : "");
    }
    g_string_append(out, ". ");
}

static void add_method(const Advice *advice, GString *out)
{
    const Goal *goal = &advice->problem.goal;
    add_outages(advice, out);
    g_string_append_printf(
        out,
        "\nThe share saved, the wait and the retries are for calls whose first attempt fails. "
        "The wait is the time lost after the service is back. The objective is "
        "the wait, plus %s for each retry (--retry-price)",
        show_duration(goal->price).text);
    if (goal_has_limits(goal))
        g_string_append_printf(out, ", plus %s for giving up (--give-up-price)",
                               show_duration(goal->give_up_price).text);
    g_string_append(
        out, ". A gap is the excess over the best objective, as a share of the part that a policy "
             "can change. The recommendation has one because it keeps to jitter and ordinary "
             "numbers; it looks large where most losses are unavoidable. “Held out” is "
             "the objective on outages of a history that the policy was not fitted to. It can be "
             "far lower, as only the objective allows for outages longer than any on record.\n");
    g_string_append(out,
                    advice->problem.herd > 0
                        ? "Load is the most retries expected in any second, as a share of "
                          "capacity; chance adds a little. The simulation runs every client, "
                          "with a queue of 5 s of work and no later arrivals. “Peak after” is its "
                          "busiest second after recovery, and “Worst” the highest of any run.\n"
                        : "If many clients fail together, add --clients and --capacity.\n");
}

void advice_words(const Advice *advice, Findings *findings)
{
    const Question *question = &advice->question;
    const fibretry_policy *rule = &advice->rows[ROW_RECOMMENDED].policy.rule;
    GString *details = findings->details;
    add_verdict(advice, findings->verdict);
    g_string_append(details, question->calls.attempt_time > 0
                                 ? "If each attempt times out, the advice "
                                 : "The advice ");
    words_of_schedule(details, rule, question->calls.attempt_time);
    g_string_append(details, ". ");
    if (question->calls.attempt_time > 0)
        g_string_append(
            details, "A call that timed out may have been carried out: send an idempotency key. ");
    if (!question->target)
        g_string_append(details, "Add --for CLIENT for settings to paste.");
    else
        g_string_append_printf(details, "The settings below are also in %s, beside the report.",
                               question->target->file_name);
    if (!policy_is_random(rule) && !question->has_jitter)
        g_string_append(details, " They have no jitter, which this client cannot give here.");
    add_best_possible(advice, g_string_append(details, "\n"));
    advice_warnings(advice, details);
    add_method(advice, findings->method);
}
