/* Who won, where, by how much and at what price, in words. Every claim is read from the scores. */
#include "sim/report/run_report.h"

#include "common/units.h"
#include "sim/report/fleet_report.h"
#include "sim/report/scenario_set.h"

#include <math.h>

static void add_policy(Text *out, const Comparison *comparison, size_t policy)
{
    label_add(out, comparison->policies[policy].spec);
}

/* The first Fibonacci policy, or policy_count. */
static size_t find_fibonacci(const Comparison *comparison)
{
    size_t p = 0;
    while (p < comparison->policy_count &&
           comparison->policies[p].rule.family != FIBRETRY_FIBONACCI)
        p++;
    return p;
}

static void add_winners(Text *out, const Comparison *comparison, Metric metric)
{
    const char *separator = "";
    for (size_t p = 0; p <= comparison->policy_count; p++) {
        const Scenarios wins = scenarios_won(comparison, metric, p);
        if (!wins)
            continue;
        text_add(out, separator);
        separator = "; ";
        if (p < comparison->policy_count)
            add_policy(out, comparison, p);
        text_add(out, p < comparison->policy_count ? " wins" : "no policy is clearly ahead");
        scenarios_add_where(out, comparison, wins, 1);
    }
}

static void add_headline(Text *out, const Comparison *comparison)
{
    Scenarios fibonacci_wins = 0;
    Scenarios other_wins = 0;
    size_t fibonacci_count = 0;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        const bool is_fibonacci = comparison->policies[p].rule.family == FIBRETRY_FIBONACCI;
        *(is_fibonacci ? &fibonacci_wins : &other_wins) |=
            scenarios_won(comparison, METRIC_COST, p);
        fibonacci_count += is_fibonacci;
    }
    if (comparison_has_giving_up(comparison))
        text_add(out, "Policies that give up rank last. ");
    else if (fibonacci_count > 0 && fibonacci_count < comparison->policy_count) {
        if (scenarios_count(fibonacci_wins) == comparison->scenario_count)
            text_add(out, "Fibonacci backoff is the most efficient of these policies. ");
        else if (other_wins)
            text_format(out, "Fibonacci backoff is not %sthe most efficient. ",
                        scenarios_count(other_wins) < comparison->scenario_count ? "always " : "");
    }
    text_add(out, "On cost, which is attempts × time since the last retry, ");
    add_winners(out, comparison, METRIC_COST);
    text_add(out, ".\n");
}

/* Fibonacci if that is not the winner, else whichever other policy is most often cheaper. */
static size_t rival_of(const Comparison *comparison, size_t winner, Scenarios wins)
{
    size_t rival = find_fibonacci(comparison);
    if (rival < comparison->policy_count && rival != winner)
        return rival;
    rival = winner == 0;
    for (size_t p = 0; p < comparison->policy_count; p++)
        if (p != winner &&
            scenarios_count(wins & scenarios_beaten(comparison, METRIC_COST, p, rival)) >
                scenarios_count(wins & scenarios_beaten(comparison, METRIC_COST, rival, p)))
            rival = p;
    return rival;
}

static void add_price_paid(Text *out, const Comparison *comparison, size_t scenario, size_t winner,
                           size_t rival)
{
    const Evaluation *ours = comparison_score(comparison, scenario, winner);
    const Evaluation *theirs = comparison_score(comparison, scenario, rival);
    text_format(out,
                ". The winner's mean retries are %s against %s, and its lag after recovery is %s "
                "against %s.\n",
                show_number(evaluation_mean(ours, METRIC_RETRIES)).text,
                show_number(evaluation_mean(theirs, METRIC_RETRIES)).text,
                show_duration(evaluation_mean(ours, METRIC_LAG)).text,
                show_duration(evaluation_mean(theirs, METRIC_LAG)).text);
}

static void add_margin(Text *out, const Comparison *comparison, size_t winner, Scenarios wins)
{
    const size_t rival = rival_of(comparison, winner, wins);
    Scenarios on_cost = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        on_cost |= (Scenarios)(comparison_score(comparison, s, winner)->sampled.gave_up ==
                               comparison_score(comparison, s, rival)->sampled.gave_up)
                   << s;
    if (wins & ~on_cost) {
        add_policy(out, comparison, winner);
        text_add(out, " ranks above ");
        add_policy(out, comparison, rival);
        scenarios_add_where(out, comparison, wins & ~on_cost, 3);
        text_add(out, " because it gives up less often.\n");
    }
    on_cost &= wins;
    if (!on_cost)
        return;
    add_policy(out, comparison, rival);
    text_add(out, " costs ");
    scenarios_add_ratios(out, comparison, on_cost, METRIC_COST, rival, winner);
    text_add(out, " as much as ");
    add_policy(out, comparison, winner);
    scenarios_add_where(out, comparison, on_cost, 3);
    if (scenarios_count(on_cost) == 1) {
        add_price_paid(out, comparison, (size_t)__builtin_ctzll(on_cost), winner, rival);
        return;
    }
    text_add(out, ". For that, the winner makes ");
    scenarios_add_ratios(out, comparison, on_cost, METRIC_RETRIES, winner, rival);
    text_add(out, " as many retries, and its lag after recovery is ");
    scenarios_add_ratios(out, comparison, on_cost, METRIC_LAG, winner, rival);
    text_add(out, " as long.\n");
}

static void add_other_readings(Text *out, const Comparison *comparison)
{
    text_add(out, "Read at the moment of recovery (cost_at_recovery), ");
    add_winners(out, comparison, METRIC_COST_AT_RECOVERY);
    text_add(out, ". Read as attempts × time wasted after recovery (cost_lag), ");
    add_winners(out, comparison, METRIC_COST_LAG);
    text_add(out, ". On retries alone, ");
    add_winners(out, comparison, METRIC_RETRIES);
    text_add(out, ".\n");
}

/* The article's own comparison, which a third policy's wins would hide. */
static void add_duel(Text *out, const Comparison *comparison)
{
    const size_t count = comparison->policy_count;
    const size_t fibonacci = find_fibonacci(comparison);
    size_t other = 0;
    while (other < count && comparison->policies[other].rule.family != FIBRETRY_EXPONENTIAL)
        other++;
    if (count < 3 || comparison->scenario_count == 1 || fibonacci == count || other == count)
        return;
    text_add(out, "Head to head, ");
    add_policy(out, comparison, fibonacci);
    text_add(out, " beats ");
    add_policy(out, comparison, other);
    for (Metric metric = METRIC_COST; metric <= METRIC_COST_LAG; metric++) {
        text_add_separator(out, metric, METRIC_COST_LAG + 1, " and");
        text_format(out, "%son %s", metric == METRIC_COST_AT_RECOVERY ? "" : " ",
                    metric_name(metric));
        scenarios_add_where(out, comparison, scenarios_beaten(comparison, metric, fibonacci, other),
                            0);
    }
    text_add(out, ".\n");
}

static void add_alone(Text *out, const Comparison *comparison)
{
    add_policy(out, comparison, 0);
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        const Evaluation *score = comparison_score(comparison, s, 0);
        text_add(out, s == 0 ? " on " : "On ");
        label_add(out, comparison->scenarios[s].name);
        if (isnan(evaluation_mean(score, METRIC_COST)))
            text_add(out, " always gives up.\n");
        else
            text_format(out, "%s costs %s s, with %s retries and a lag of %s on average.\n",
                        s == 0 ? "" : " it", show_number(evaluation_mean(score, METRIC_COST)).text,
                        show_number(evaluation_mean(score, METRIC_RETRIES)).text,
                        show_duration(evaluation_mean(score, METRIC_LAG)).text);
    }
}

static void add_giving_up(Text *out, const Comparison *comparison)
{
    size_t listed = 0;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        double most = 0;
        for (size_t s = 0; s < comparison->scenario_count; s++)
            most = fmax(most, comparison_score(comparison, s, p)->sampled.gave_up);
        if (most == 0)
            continue;
        text_add(out, listed++ == 0 ? "" : "; ");
        add_policy(out, comparison, p);
        text_format(out, " gives up in %s%s of trials",
                    comparison->scenario_count > 1 ? "up to " : "", show_share(most).text);
    }
    if (listed > 0)
        text_add(out, ". Means leave those trials out, so a policy ranks after any that gives up "
                      "less.\n");
}

static bool has_uncapped(const Comparison *comparison)
{
    for (size_t p = 0; p < comparison->policy_count; p++)
        if (fibretry_delay_window(&comparison->policies[p].rule, UINT64_MAX).high_ns == INT64_MAX)
            return true;
    return false;
}

static void add_heavy_tails(Text *out, const Comparison *comparison)
{
    static const char *const consequences[] = {
        [TAIL_INFINITE_VARIANCE] = "cost has an infinite variance: it has no interval, and its "
                                   "sampled mean settles slowly. Trust the exact value and",
        [TAIL_INFINITE_MEAN] = "cost and retries have infinite means, so they rank nothing. "
                               "Compare the lag and",
    };
    for (Tail tail = TAIL_INFINITE_VARIANCE; tail <= TAIL_INFINITE_MEAN; tail++) {
        Scenarios heavy = 0;
        for (size_t s = 0; s < comparison->scenario_count; s++)
            for (size_t p = 0; p < comparison->policy_count; p++)
                heavy |= (Scenarios)(metric_tail(METRIC_COST, &comparison->policies[p].rule,
                                                 &comparison->scenarios[s].recovery) == tail)
                         << s;
        if (heavy) {
            text_add(out, "The tail is so heavy");
            scenarios_add_where(out, comparison, heavy, MOST_SCENARIOS);
            text_format(out, " that %s the quantiles.%s\n", consequences[tail],
                        has_uncapped(comparison)
                            ? " Without a cap, delays grow until they saturate at "
                              "292 years, so an uncapped policy's means say more about that limit "
                              "than about it."
                            : "");
        }
    }
}

static void add_fleet_warning(Text *out, const Comparison *comparison)
{
    size_t favourite = 0;
    for (size_t p = 1; p < comparison->policy_count; p++)
        if (scenarios_count(scenarios_won(comparison, METRIC_COST, p)) >
            scenarios_count(scenarios_won(comparison, METRIC_COST, favourite)))
            favourite = p;
    text_add(out, "This holds for one client. With many, short or unjittered retries can keep a "
                  "service down after the fault is gone. To test that:\n");
    fleet_suggest(&comparison->policies[favourite], out);
}

void run_verdict(const Comparison *comparison, Text *out)
{
    if (comparison->policy_count == 1) {
        add_alone(out, comparison);
    } else {
        add_headline(out, comparison);
        for (size_t p = 0; p < comparison->policy_count; p++) {
            const Scenarios wins = scenarios_won(comparison, METRIC_COST, p);
            if (wins)
                add_margin(out, comparison, p, wins);
        }
        add_other_readings(out, comparison);
        add_duel(out, comparison);
    }
    add_giving_up(out, comparison);
    add_heavy_tails(out, comparison);
    add_fleet_warning(out, comparison);
}
