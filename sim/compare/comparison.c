#include "sim/compare/comparison.h"

#include "sim/client/trials.h"
#include "sim/model/walk.h"

#include <math.h>

static const double MOST_WORK = 3600;       /* seconds of one core */
static const double EXACT_TOLERANCE = 1e-9; /* exact means closer than this share are a tie */

const Recovery *comparison_recovery(const Comparison *comparison, size_t scenario)
{
    return comparison->calls.availability > 0 ? &comparison->remainders[scenario]
                                              : &comparison->scenarios[scenario].recovery;
}

bool comparison_check(Comparison *comparison, bool force, Error *error)
{
    for (size_t s = 0; s < comparison->scenario_count; s++)
        comparison->remainders[s] =
            remainder_for(&comparison->scenarios[s].recovery, &comparison->calls);
    for (size_t p = 0; p < comparison->policy_count; p++)
        if (!walk_check(&comparison->policies[p], comparison->calls.attempt_time, error))
            return false;

    const double trials = (double)comparison->trials;
    double total = 0;
    for (size_t i = 0; !force && i < comparison->scenario_count * comparison->policy_count; i++) {
        const Scenario *scenario = &comparison->scenarios[i / comparison->policy_count];
        const Policy *policy = &comparison->policies[i % comparison->policy_count];
        total += trials_work(&policy->rule,
                             comparison_recovery(comparison, i / comparison->policy_count),
                             &comparison->calls, trials);
        if (total > MOST_WORK)
            return fail_input(
                error,
                "policy '%.80s' on '%.80s' brings the run to about %s of work, past the limit of "
                "an hour; use fewer --trials or longer delays, or add --force",
                policy->spec, scenario->name, show_duration(total).text);
    }
    return true;
}

void comparison_run(Comparison *comparison, const Execution *execution)
{
    const size_t scenarios = comparison->scenario_count;
    const size_t policies = comparison->policy_count;
    fibretry_policy rules[MOST_POLICIES];
    for (size_t p = 0; p < policies; p++)
        rules[p] = comparison->policies[p].rule;
    comparison->scores = g_new(Evaluation, scenarios * policies);
    for (size_t s = 0; s < scenarios; s++) {
        const Scenario *scenario = &comparison->scenarios[s];
        const Execution part = execution_part(execution, scenario->name, s, scenarios);
        const Experiment experiment = {.policies = rules,
                                       .policy_count = policies,
                                       .recovery = comparison_recovery(comparison, s),
                                       .calls = comparison->calls,
                                       .trials = comparison->trials};
        evaluate_in_full(&experiment, &part, &comparison->scores[s * policies]);
    }
}

void comparison_free(Comparison *comparison)
{
    for (size_t s = 0; s < comparison->scenario_count; s++)
        remainder_free(&comparison->remainders[s]);
    g_clear_pointer(&comparison->scores, g_free);
}

const Evaluation *comparison_score(const Comparison *comparison, size_t scenario, size_t policy)
{
    return &comparison->scores[scenario * comparison->policy_count + policy];
}

double comparison_most_giving_up(const Comparison *comparison, size_t policy)
{
    double most = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        most = fmax(most, evaluation_gave_up(comparison_score(comparison, s, policy)));
    return most;
}

size_t comparison_hardest(const Comparison *comparison)
{
    double sums[MOST_SCENARIOS] = {0};
    size_t hardest = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        for (size_t p = 0; p < comparison->policy_count; p++)
            sums[s] += evaluation_gave_up(comparison_score(comparison, s, p));
        hardest = sums[s] > sums[hardest] ? s : hardest;
    }
    return hardest;
}

/* Half the width of a sampled mean's interval, or the rounding of an exact one. */
static double noise(const Evaluation *score, Metric metric)
{
    const double exact = score->exact.mean[metric];
    if (isnan(exact))
        return score->sampled.metrics[metric].high - score->sampled.metrics[metric].mean;
    return isinf(exact) ? 0 : EXACT_TOLERANCE * exact;
}

/* Twice the standard error of a sampled share, and 0 for an exact one. */
static double share_noise(const Comparison *comparison, const Evaluation *score)
{
    const double share = score->sampled.gave_up;
    return isnan(score->exact.gave_up) ? 2 * sqrt(share * (1 - share) / (double)comparison->trials)
                                       : 0;
}

/* By enough to matter, and beyond noise. */
static bool gives_up_less(const Comparison *comparison, size_t scenario, size_t a, size_t b)
{
    const Evaluation *ours = comparison_score(comparison, scenario, a);
    const Evaluation *theirs = comparison_score(comparison, scenario, b);
    return evaluation_gave_up(theirs) - evaluation_gave_up(ours) >=
           GIVING_UP_THAT_MATTERS + share_noise(comparison, ours) + share_noise(comparison, theirs);
}

/* Whether the mean of `a` is lower than that of `b`, beyond noise. */
static bool is_lower(const Comparison *comparison, size_t scenario, Metric metric, size_t a,
                     size_t b)
{
    const Evaluation *ours = comparison_score(comparison, scenario, a);
    const Evaluation *theirs = comparison_score(comparison, scenario, b);
    /* An interval that is missing is NaN, which makes each of these false. */
    const double lead = evaluation_mean(theirs, metric) - evaluation_mean(ours, metric);
    if (lead > noise(ours, metric) + noise(theirs, metric))
        return true;
    const bool both_exact = !isnan(ours->exact.mean[metric] + theirs->exact.mean[metric]);
    if (both_exact || !(lead > 0))
        return false;
    /* Differences from the first policy are taken trial by trial, which leaves less noise. */
    return (a == 0 && theirs->sampled.differences[metric].low > 0) ||
           (b == 0 && ours->sampled.differences[metric].high < 0);
}

bool comparison_is_lowest(const Comparison *comparison, size_t scenario, Metric metric,
                          size_t policy)
{
    const double ours = evaluation_mean(comparison_score(comparison, scenario, policy), metric);
    bool has_rival = false; /* one that gives up as seldom */
    bool is_undercut = false;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        const bool is_rival = p != policy && !gives_up_less(comparison, scenario, policy, p);
        if (is_rival && (gives_up_less(comparison, scenario, p, policy) ||
                         !is_lower(comparison, scenario, metric, policy, p)))
            return false;
        has_rival |= is_rival;
        is_undercut |= evaluation_mean(comparison_score(comparison, scenario, p), metric) < ours;
    }
    return comparison->policy_count > 1 && (has_rival || !is_undercut);
}

Leader comparison_leader(const Comparison *comparison, Metric metric)
{
    Leader leader = {0};
    for (size_t p = 0; p < comparison->policy_count; p++) {
        size_t wins = 0;
        for (size_t s = 0; s < comparison->scenario_count; s++)
            wins += comparison_is_lowest(comparison, s, metric, p);
        if (wins > leader.wins)
            leader = (Leader){p, wins};
    }
    return leader;
}

static bool ranks_before(const Evaluation *a, const Evaluation *b, Metric metric)
{
    if (fabs(evaluation_gave_up(a) - evaluation_gave_up(b)) >= GIVING_UP_THAT_MATTERS)
        return evaluation_gave_up(a) < evaluation_gave_up(b);
    return isnan(evaluation_mean(b, metric))
               ? !isnan(evaluation_mean(a, metric))
               : evaluation_mean(a, metric) < evaluation_mean(b, metric);
}

void comparison_rank(const Comparison *comparison, size_t scenario, Metric metric, size_t *order)
{
    const Evaluation *scores = comparison_score(comparison, scenario, 0);
    for (size_t p = 0; p < comparison->policy_count; p++) {
        size_t place = p;
        for (; place > 0 && ranks_before(&scores[p], &scores[order[place - 1]], metric); place--)
            order[place] = order[place - 1];
        order[place] = p;
    }
}
