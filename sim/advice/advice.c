#include "sim/advice/advice.h"

#include "sim/advice/caution.h"
#include "sim/advice/goal.h"
#include "sim/advice/held_out.h"
#include "sim/advice/load.h"
#include "sim/model/walk.h"

#include <math.h>

#include <string.h>

static Objective objective_of(const Advice *advice)
{
    return (Objective){.survival = &advice->survival, .goal = advice->problem.goal};
}

static Evaluator evaluator_on(const Advice *advice, const Mixture *outages,
                              const Execution *execution)
{
    return (Evaluator){.parts = outages->parts,
                       .part_count = outages->count,
                       .sampling = execution,
                       .calls = advice->problem.calls};
}

/* Where no retry is worth making, next to nothing is avoidable, and one retry's price sets the
 * scale. */
double advice_gap(const Advice *advice, double objective, double reference)
{
    const double unavoidable = advice->problem.goal.give_up_price * advice->unsaved;
    const double least = unavoidable > 0 ? advice->problem.goal.price : 0;
    return (objective - reference) / fmax(reference - unavoidable, least);
}

/* Exactly or, with jitter, along many paths: sampling would blur the small gaps between rows. */
static bool score(const Advice *advice, const fibretry_policy *policy, const Execution *execution,
                  Means *means, Error *error)
{
    const Objective objective = objective_of(advice);
    Evaluator evaluator = evaluator_on(advice, &advice->outages.smoothed, execution);
    if (policy_is_random(policy) && !problem_is_textbook(&advice->problem) &&
        objective_permits(&objective, policy))
        evaluator = (Evaluator){.table = &advice->survival, .paths = REPORT_PATHS};
    return evaluate(&evaluator, policy, means, error);
}

/* `given` is the user's policy with this rule, or NULL. */
static bool fill_row(const Advice *advice, AdviceRow *row, RowKind kind,
                     const fibretry_policy *rule, const Policy *given, const Execution *execution,
                     Error *error)
{

    const Objective objective = objective_of(advice);
    *row = (AdviceRow){
        .kind = kind, .passes_limits = !objective_permits(&objective, rule), .held_out = NAN};
    if (!(given ? policy_parse(&row->policy, given->spec, error)
                : policy_from_rule(&row->policy, rule, error)) ||
        !score(advice, rule, execution, &row->means, error))
        return false;
    if (given)
        memcpy(row->policy.label, given->label, sizeof given->label);
    row->objective = goal_value(&advice->problem.goal, &row->means);
    row->load =
        advice->problem.herd > 0
            ? advice->problem.herd * load_peak_rate(rule, advice->problem.calls.attempt_time)
            : (double)NAN;
    return true;
}

static bool add_row(Advice *advice, RowKind kind, const fibretry_policy *rule, const Policy *given,
                    const Execution *execution, Error *error)
{
    return fill_row(advice, &advice->rows[advice->row_count++], kind, rule, given, execution,
                    error);
}

/* No policy within the load has a lower mean lag, whatever the outages. */
static bool add_fastest(Advice *advice, const Execution *execution, Error *error)
{
    const Problem *problem = &advice->problem;
    if (problem->herd == 0)
        return true;
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_FIXED);
    policy.jitter = FIBRETRY_JITTER_ONCE;
    policy.base_ns = llround(fmax(ceil(1000 * problem->herd / problem->max_load - 1e-6), 1)) *
                     FIBRETRY_MILLISECOND;
    const Objective objective = objective_of(advice);
    objective_impose(&objective, &policy);
    return add_row(advice, KIND_FASTEST, &policy, NULL, execution, error);
}

/* A search sees the table, so its answer is checked, and sought again with a margin if it misses.
 */
static bool meet_goal(const Advice *advice, Choices *choices, const Execution *execution,
                      Error *error)
{
    const Problem *problem = &advice->problem;
    const Goal *goal = &problem->goal;
    fibretry_policy *chosen = &choices->policies[ROW_RECOMMENDED];
    Problem stricter = *problem;
    Means means = UNKNOWN_MEANS;
    for (double margin = 1e-4; goal->kind != GOAL_PRICE;) {
        if (!score(advice, chosen, execution, &means, error))
            return false;
        if (goal_is_met(goal, &means) || margin > 0.2)
            break;
        margin *= 4;
        stricter.goal = goal_tighten(goal, margin);
        *chosen = choices_recommend(&stricter, &advice->survival, policy_is_random(chosen)).policy;
    }
    if (goal_is_met(goal, &means))
        return true;
    if (problem->recommended.backs_off || problem->recommended.target ||
        problem->recommended.jitter != FIBRETRY_JITTER_NONE)
        return goal_refuse(goal, "policy that fits the other options", &means, error);

    /* No family can, as when every one of three constant outages must be met on the dot. */
    *chosen = choices->optimum.policy;
    return score(advice, chosen, execution, &means, error) &&
           (goal_is_met(goal, &means) || goal_refuse(goal, "schedule", &means, error));
}

static bool fill_rows(Advice *advice, const Execution *execution, Error *error)
{
    Choices choices;
    bool ok = choices_find(&choices, &advice->problem, &advice->survival, false, error) &&
              meet_goal(advice, &choices, execution, error);
    advice->best_objective = HUGE_VAL;
    for (size_t r = 0; ok && r < ROW_GIVEN; r++) {
        ok = add_row(advice, r < ROW_TUNED ? (RowKind)r : KIND_TUNED, &choices.policies[r], NULL,
                     execution, error);
        /* A family can match the optimum, and win by a hair. */
        advice->best_objective =
            fmin(advice->best_objective,
                 advice->rows[r].objective - (r == ROW_OPTIMAL ? choices.optimum.shortfall : 0));
    }
    for (const Policy *given = advice->given; ok && given < advice->given + advice->given_count;
         given++)
        ok = add_row(advice, KIND_GIVEN, &given->rule, given, execution, error);
    g_free(choices.optimum.storage);
    return ok;
}

static bool hold_out(Advice *advice, const Execution *execution, Error *error)
{
    double objectives[ROW_GIVEN];
    bool ok = held_out_score(&advice->outages, &advice->problem, execution, objectives, error);
    const Evaluator recorded = evaluator_on(advice, &advice->outages.recorded, execution);
    for (size_t r = 0; ok && r < advice->row_count; r++) {
        AdviceRow *row = &advice->rows[r];
        /* The user's own policies learnt nothing from the histories, so all their outages are
         * unseen. */
        Means means = UNKNOWN_MEANS;
        if (r >= ROW_GIVEN && !isnan(objectives[0]))
            ok = evaluate(&recorded, &row->policy.rule, &means, error);
        if (r < ROW_GIVEN || !isnan(means.gave_up))
            row->held_out =
                r < ROW_GIVEN ? objectives[r] : goal_value(&advice->problem.goal, &means);
    }
    return ok;
}

static bool add_caution(Advice *advice, const Execution *execution, Error *error)
{
    const AdviceRow *recommended = &advice->rows[ROW_RECOMMENDED];
    Cautious cautious;
    if (!caution_find(&cautious, &advice->question, &advice->problem, &advice->outages,
                      &recommended->policy.rule))
        return false;
    if (!cautious.is_called_for)
        return true;
    const AdviceRow *row = &advice->rows[advice->row_count];
    const bool ok = add_row(advice, KIND_CAUTIOUS, &cautious.policy, NULL, execution, error);
    advice->caution = (Caution){row, advice_gap(advice, row->objective, recommended->objective),
                                cautious.other_loss};
    return ok;
}

bool advice_work_out(Advice *advice, const Execution *execution, Error *error)
{
    for (size_t p = 0; p < advice->given_count; p++)
        if (!walk_check(&advice->given[p], advice->question.calls.attempt_time, error))
            return false;
    const Mixture *outages = &advice->outages.smoothed;
    if (!outages_mix(&advice->outages, execution->seed, error) ||
        !problem_pose(&advice->problem, &advice->question, outages, error))
        return false;
    advice->survival = problem_tabulate(&advice->problem, outages);
    if (!goal_find_price(&advice->problem.goal, &advice->survival, error))
        return false;
    const Objective objective = objective_of(advice);
    advice->unsaved = objective_unsaved(&objective);
    return fill_rows(advice, execution, error) && hold_out(advice, execution, error) &&
           add_caution(advice, execution, error) && add_fastest(advice, execution, error);
}

static Sensitivity try_scale(const Advice *advice, double scale)
{
    Survival survival = problem_tabulate(&advice->problem, &advice->outages.smoothed);
    survival_rescale(&survival, scale);
    const Objective objective =
        objective_priced(&(Objective){.survival = &survival, .goal = advice->problem.goal});
    const Optimum optimum = optimum_find(&objective);
    const Sensitivity found = {
        scale, objective_score(&objective, &advice->rows[ROW_RECOMMENDED].policy.rule).objective,
        objective_score(&objective, &optimum.policy).objective - optimum.shortfall};
    g_free(optimum.storage);
    survival_free(&survival);
    return found;
}

static bool try_without_target(Advice *advice, const Execution *execution, Error *error)
{
    Problem free_choice = advice->problem;
    free_choice.recommended = free_choice.unrestricted;
    const Candidate best = choices_recommend(&free_choice, &advice->survival, false);
    return isinf(best.objective) || fill_row(advice, &advice->unrestricted, KIND_RECOMMENDED,
                                             &best.policy, NULL, execution, error);
}

static bool confirm(Advice *advice, const Execution *execution, Error *error)
{
    Confirmation *confirmation = &advice->confirmation;
    confirmation->policies[confirmation->count++] = advice->rows[ROW_RECOMMENDED].policy;
    for (size_t p = 0; p < advice->given_count && confirmation->count < MOST_POLICIES; p++)
        confirmation->policies[confirmation->count++] = advice->given[p];
    return confirmation_run(confirmation, &advice->question, &advice->outages.smoothed,
                            advice->force, execution, error);
}

bool advice_trace(Advice *advice, const Execution *execution, Error *error)
{
    Evaluator evaluator = evaluator_on(advice, &advice->outages.smoothed, execution);
    evaluator.effort = 0.3;
    for (AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        if (row->kind == KIND_TUNED || row->kind == KIND_FASTEST)
            continue;
        row->elapsed = g_new(Elapsed, 1);
        if (!evaluate_elapsed(&evaluator, &row->policy.rule, row->elapsed, error))
            return false;
    }
    if (advice->question.target && !try_without_target(advice, execution, error))
        return false;
    if (advice->problem.herd > 0)
        return confirm(advice, execution, error);
    if (goal_has_limits(&advice->problem.goal))
        return true;
    const Objective asked = objective_of(advice);
    Objective objective = objective_priced(&asked);
    objective.space.min_delay = advice->problem.tuned.min_delay;
    if (advice->problem.calls.failure_rate == 0) {
        advice->sensitivities[0] = try_scale(advice, 3);
        advice->sensitivities[1] = try_scale(advice, 1.0 / 3);
    }
    return frontier_trace(advice->frontier, &objective, execution, error);
}

void advice_free(Advice *advice)
{
    for (size_t r = 0; r < advice->row_count; r++) {
        policy_free(&advice->rows[r].policy);
        g_free(advice->rows[r].elapsed);
    }
    policy_free(&advice->unrestricted.policy);
    fleet_free(&advice->confirmation.fleet);
    outages_free(&advice->outages);
    survival_free(&advice->survival);
}
