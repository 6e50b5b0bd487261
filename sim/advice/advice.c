#include "sim/advice/advice.h"

#include "sim/advice/objective.h"
#include "sim/advice/tuning.h"
#include "sim/model/walk.h"
#include "sim/model/worst_case.h"

#include <string.h>

static const double REPORT_EFFORT = 0.3; /* of sampling, for figures that rank nothing */

static fibretry_policy whole_client(const Point *point, const Space *space)
{
    fibretry_policy policy = point_policy(point);
    policy.timeout_ns = space->timeout_ns;
    policy.max_time_ns = space->max_time_ns;
    policy.deadline_ns = FIBRETRY_NEVER; /* the search's stand-in for max-time= */
    return policy;
}

fibretry_policy choices_policy(const Choices *choices, size_t row, const Problem *problem)
{
    if (row == ROW_RECOMMENDED)
        return whole_client(&choices->recommended, &problem->ordinary);
    return row == ROW_OPTIMAL ? choices->optimum.policy
                              : point_policy(&choices->tuned[row - ROW_TUNED]);
}

/* Any policy is allowed, and a goal for a mean is left to its price. */
static Objective priced(const Advice *advice)
{
    return objective_priced(
        &(Objective){.survival = &advice->survival, .goal = advice->problem.goal});
}

static Evaluator evaluator_on(const Advice *advice, const Mixture *outages,
                              const Execution *execution)
{
    return (Evaluator){.parts = outages->parts,
                       .part_count = outages->count,
                       .sampling = execution,
                       .calls = advice->problem.calls};
}

/* Exactly or, with jitter, along many paths: sampling would blur the small gaps between rows. */
static Means score(const Advice *advice, const fibretry_policy *policy, const Execution *execution)
{
    const Mixture *outages = &advice->outages.smoothed;
    const Calls *calls = &advice->problem.calls;
    const double latest = walk_latest_retry(policy, calls->attempt_time);
    /* Under limits the outages need have no mean, and then a table cannot go on for ever. */
    if (!policy_is_random(policy) || latest == 0 ||
        (isinf(latest) && goal_has_limits(&advice->problem.goal))) {
        const Evaluator evaluator = evaluator_on(advice, outages, execution);
        return evaluate(&evaluator, policy);
    }
    Survival own;
    survival_build(&own, outages, calls, latest);
    const Means means = paths_means(&own, policy, REPORT_PATHS);
    survival_free(&own);
    return means;
}

static bool fill_row(const Advice *advice, AdviceRow *row, RowKind kind, fibretry_policy rule,
                     const Execution *execution, Error *error)
{
    const Problem *problem = &advice->problem;
    const Calls *calls = &problem->calls;
    *row = (AdviceRow){.kind = kind, .lost = NAN, .held_out = NAN, .load = NAN};
    if (!policy_from_rule(&row->policy, &rule, error))
        return false;
    row->means = score(advice, &rule, execution);
    row->objective = goal_value(&problem->goal, &row->means);
    row->longest = worst_case(&rule, calls->attempt_time).longest;
    if (calls->availability > 0)
        row->lost = calls_failing_share(calls) * row->means.gave_up;
    if (problem->herd > 0)
        row->load = problem->herd * load_peak_rate(&rule, calls->attempt_time);
    return true;
}

static bool add_row(Advice *advice, RowKind kind, fibretry_policy rule, const Execution *execution,
                    Error *error)
{
    return fill_row(advice, &advice->rows[advice->row_count++], kind, rule, execution, error);
}

/* A search sees few paths of jitter. If its answer misses the goal, it aims a little lower. */
static bool recommend(Advice *advice, const Execution *execution, Error *error)
{
    static const double FIRST_MARGIN = 2e-3;
    static const double LAST_MARGIN = 0.2;
    const Goal *goal = &advice->problem.goal;
    const Space *space = &advice->problem.ordinary;
    Point *chosen = &advice->choices.recommended;
    AdviceRow *row = &advice->rows[advice->row_count++];
    Objective objective = problem_objective(&advice->problem, &advice->survival, space);
    for (double margin = FIRST_MARGIN;;) {
        *chosen = tiers_recommend(&objective, &advice->choices.optimum.policy);
        if (chosen->scored.objective >= OVER_LIMIT)
            return fail_input(error,
                              "no policy that %s can run fits these options; relax --min-delay or "
                              "the limits, or choose another target",
                              space->target ? space->target->name : "libfibretry");
        policy_free(&row->policy);
        if (!fill_row(advice, row, KIND_RECOMMENDED, whole_client(chosen, space), execution, error))
            return false;
        if (goal_is_met(goal, &row->means))
            return true;
        if (chosen->scored.objective >= MISSED_GOAL || margin > LAST_MARGIN)
            return goal_refuse(goal, &row->means, error);
        objective.goal = goal_tighten(goal, margin);
        margin *= 4;
    }
}

static bool prepare_export(Advice *advice, Error *error)
{
    const Question *question = &advice->question;
    advice->export.policy = advice->rows[ROW_RECOMMENDED].policy.rule;
    advice->export.attempt_time = question->calls.attempt_time;
    advice->export.max_time = isnan(question->max_time) ? 0 : question->max_time;
    g_autoptr(GString) why = g_string_new("");
    return !question->target || target_can_run(question->target, &advice->export, why) ||
           fail_input(error, "%s cannot keep to these options: %s; change them, or the target",
                      question->target->name, why->str);
}

static bool add_choices(Advice *advice, const Execution *execution, Error *error)
{
    const Problem *problem = &advice->problem;
    Choices *choices = &advice->choices;
    Objective tuning = priced(advice);
    tuning.space = problem->tuned;
    tune_families(&tuning, 0, choices->tuned);
    choices->optimum = tune_optimum(&tuning, choices->tuned);
    if (!recommend(advice, execution, error) || !prepare_export(advice, error))
        return false;
    for (size_t r = ROW_OPTIMAL; r < ROW_GIVEN; r++)
        if (!add_row(advice, r == ROW_OPTIMAL ? KIND_OPTIMAL : KIND_TUNED,
                     choices_policy(choices, r, problem), execution, error))
            return false;
    return true;
}

static Flaw flaw_of(const Advice *advice, const AdviceRow *row)
{
    const Question *question = &advice->question;
    const AdviceRow *recommended = &advice->rows[ROW_RECOMMENDED];
    const fibretry_policy *rule = &row->policy.rule;
    const double retries = worst_case(rule, question->calls.attempt_time).calls - 1;
    if (row->longest > question->max_time * (1 + ROUNDING_ERROR) ||
        (question->max_retries > 0 && retries > (double)question->max_retries))
        return FLAW_OVER_LIMITS;
    if (row->load > advice->problem.max_load * (1 + ROUNDING_ERROR))
        return FLAW_OVER_LOAD;
    if (isnan(row->objective))
        return isnan(row->means.gave_up) ? FLAW_UNSCORED : FLAW_GIVES_UP;
    if (!goal_is_met(&advice->problem.goal, &row->means))
        return FLAW_MISSES_GOAL;
    if (retries > 0 && !policy_is_random(rule) && policy_is_random(&recommended->policy.rule))
        return FLAW_NO_JITTER;
    const Objective objective = priced(advice);
    const double margin = tiers_margin(&objective, &recommended->means, GOOD_ENOUGH);
    return row->objective > recommended->objective + margin ? FLAW_WORSE : FLAW_NONE;
}

static bool add_given(Advice *advice, const Policy *given, const Execution *execution, Error *error)
{
    AdviceRow *row = &advice->rows[advice->row_count];
    if (!walk_check(given, advice->problem.calls.attempt_time, error) ||
        !add_row(advice, KIND_GIVEN, given->rule, execution, error))
        return false;
    g_free(row->policy.spec);
    row->policy.spec = g_strdup(given->spec);
    memcpy(row->policy.label, given->label, sizeof given->label);
    row->flaw = flaw_of(advice, row);
    return true;
}

/* No policy within the load has a lower mean lag, whatever the outages. */
static bool add_fastest(Advice *advice, const Execution *execution, Error *error)
{
    const Objective objective = priced(advice);
    const double spread = advice->problem.herd / advice->problem.max_load;
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_FIXED);
    policy.jitter = FIBRETRY_JITTER_ONCE;
    policy.base_ns = MAX(round_duration(spread * NS_PER_SECOND, PRECISE, UP), FIBRETRY_MILLISECOND);
    policy.retries = objective_retries_that_fit(&objective, &policy);
    return add_row(advice, KIND_FASTEST, policy, execution, error);
}

static void find_gaps(Advice *advice)
{
    /* The optimum's list may be cut short, and a family can match it and win by a hair. */
    double best = advice->rows[ROW_OPTIMAL].objective - advice->choices.optimum.shortfall;
    for (size_t r = 0; r < ROW_GIVEN; r++)
        best = fmin(best, advice->rows[r].objective);
    /* Where no retry is worth making, one retry's price sets the scale. */
    const Goal *goal = &advice->problem.goal;
    const double avoidable =
        fmax(best - goal->give_up_price * advice->unsaved, advice->unsaved > 0 ? goal->price : 0);
    for (AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++)
        row->gap =
            row->flaw == FLAW_OVER_LIMITS ? (double)NAN : (row->objective - best) / avoidable;
}

static void score_without_blips(Advice *advice, const Execution *execution)
{
    Evaluator evaluator = evaluator_on(advice, &advice->outages.recorded, execution);
    evaluator.calls.failure_rate = 0;
    evaluator.effort = REPORT_EFFORT;
    advice->without_blips = evaluate(&evaluator, &advice->rows[ROW_RECOMMENDED].policy.rule);
}

bool advice_work_out(Advice *advice, const Execution *execution, Error *error)
{
    Outages *outages = &advice->outages;
    if (!outages_mix(outages, execution->seed, error) ||
        !assumptions_make(&advice->assumed, &advice->question, outages,
                          advice->given_count > 0 ? &advice->given[0].rule : NULL, error) ||
        !problem_pose(&advice->problem, &advice->question, &outages->smoothed, error))
        return false;
    advice->survival = problem_tabulate(&advice->problem, &outages->smoothed);
    goal_find_price(&advice->problem.goal, &advice->survival);
    const Objective objective = priced(advice);
    advice->unsaved = objective_unsaved(&objective);
    advice->is_outlasted_on_record =
        mixture_probability(&outages->recorded, objective.goal.last_start, INFINITY) > 0;

    bool ok = add_choices(advice, execution, error);
    for (size_t p = 0; ok && p < advice->given_count; p++)
        ok = add_given(advice, &advice->given[p], execution, error);
    if (!ok || (advice->problem.herd > 0 && !add_fastest(advice, execution, error)))
        return false;
    find_gaps(advice);
    if (advice->assumed.blips)
        score_without_blips(advice, execution);
    return true;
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
    const Problem *problem = &advice->problem;
    Evaluator evaluator = evaluator_on(advice, &advice->outages.smoothed, execution);
    evaluator.effort = REPORT_EFFORT;
    for (AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        if (row->kind == KIND_TUNED || row->kind == KIND_FASTEST)
            continue;
        row->elapsed = g_new(Elapsed, 1);
        evaluate_elapsed(&evaluator, &row->policy.rule, row->elapsed);
    }
    if (problem->herd > 0)
        return confirm(advice, execution, error);
    if (goal_has_limits(&problem->goal))
        return true;
    Objective objective = priced(advice);
    objective.space.min_delay = problem->tuned.min_delay;
    tune_frontier(advice->frontier, &objective, advice->choices.tuned);
    return true;
}

void advice_free(Advice *advice)
{
    for (size_t r = 0; r < advice->row_count; r++) {
        policy_free(&advice->rows[r].policy);
        g_free(advice->rows[r].elapsed);
    }
    fleet_free(&advice->confirmation.fleet);
    g_free(advice->choices.optimum.storage);
    outages_free(&advice->outages);
    survival_free(&advice->survival);
}
