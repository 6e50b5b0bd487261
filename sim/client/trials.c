#include "sim/client/trials.h"

#include "sim/client/kernels.h"
#include "sim/model/walk.h"

#include <assert.h>
#include <math.h>

TrialRunner trials_prepare(const fibretry_policy *policy, const Recovery *recovery,
                           const Calls *calls)
{
    const double reach_ns = recovery_reach(recovery) * NS_PER_SECOND;
    TrialRunner runner = {.policy = policy,
                          .calls = *calls,
                          .steady_retry = fibretry_steady_retry(policy),
                          .is_stepped = true,
                          .has_far_times = reach_ns > EXACT_NS};
    if (policy_is_random(policy))
        return runner;
    runner.schedule = schedule_build(policy, calls, reach_ns);
    runner.is_stepped = !runner.schedule.is_complete;
    runner.outruns_table = runner.schedule.table[runner.schedule.count].at_ns <= reach_ns;
    return runner;
}

void trials_free(TrialRunner *runner)
{
    schedule_free(&runner->schedule);
}

/* Gives each trial the table's first retry at or after its time, or else the table's last. */
static void search_table(const Schedule *schedule, const double *times_ns, size_t count,
                         TrialResults *results)
{
    size_t retries[BATCH];
    schedule_search(schedule, times_ns, count, retries);
    for (size_t i = 0; i < count; i++) {
        results->retries[i] = (int32_t)retries[i];
        results->delay_ns[i] = schedule->table[retries[i]].delay_ns;
        results->lag_ns[i] = schedule->table[retries[i]].at_ns - times_ns[i];
    }
}

static void look_up(const TrialRunner *runner, const double *times_ns, size_t count,
                    TrialResults *results)
{
    const Schedule *schedule = &runner->schedule;
    enum { LONGEST_SCANNED = 20 }; /* vectors scan so few retries faster than a search */
    if (count == BATCH && schedule->count > 0 && schedule->count <= LONGEST_SCANNED)
        KERNELS.scan(schedule, times_ns, results);
    else
        search_table(schedule, times_ns, count, results);
    if (runner->outruns_table)
        KERNELS.coast(results, schedule->steady_ns, count);
    for (size_t i = 0; runner->has_far_times && i < count; i++)
        if (times_ns[i] > EXACT_NS)
            results->lag_ns[i] = schedule_lag_ns(schedule, times_ns[i]);
    for (size_t i = 0; isfinite(schedule->last_ns) && i < count; i++)
        results->retries[i] *= times_ns[i] <= schedule->last_ns;
}

void trials_draw(Draws *draws, const Recovery *recovery, const Calls *calls, Random *random)
{
    recovery_sample_ns(recovery, random, draws->times_ns, draws->count);
    const double outages = calls_outage_share(calls);
    for (size_t i = 0; calls->failure_rate > 0 && i < draws->count; i++) {
        const double chance = random_unit(random);
        draws->blips[i] =
            chance < calls->failure_rate
                ? fmin(floor(log(chance) / log(calls->failure_rate)), calls_most_blips(calls))
                : 0;
        draws->times_ns[i] *= random_unit(random) < outages;
    }
}

static void look_up_after_blips(const Schedule *schedule, double time_ns, double blips,
                                TrialResults *results, size_t i)
{
    const double first = time_ns > 0 ? results->retries[i] : 1; /* with the service up */
    const double retry = first + blips;
    const ScheduledRetry from = schedule_retry(schedule, first);
    ScheduledRetry to = schedule_retry(schedule, retry);
    if (schedule->stands_still && retry > (double)schedule->count)
        to = (ScheduledRetry){schedule->table[schedule->count].at_ns, 0};
    const double wait_ns =
        first > (double)schedule->count ? blips * to.delay_ns : to.at_ns - from.at_ns;
    results->lag_ns[i] = (time_ns > 0 ? results->lag_ns[i] : from.at_ns) + wait_ns;
    results->delay_ns[i] = to.delay_ns;
    results->retries[i] = first > 0 && retry <= schedule->limit ? retry : 0;
}

static void walk_after_blips(const TrialRunner *runner, double time_ns, double blips, uint64_t seed,
                             TrialResults *results, size_t i)
{
    fibretry_backoff backoff;
    Walk walk = walk_start_drawing(runner->policy, &backoff, seed, runner->calls.attempt_time);
    while (blips >= 0 && walk_next(&walk) == FIBRETRY_RETRY)
        blips -= walk.at_ns >= time_ns;
    results->retries[i] = blips < 0 ? (double)walk.retry : 0;
    results->delay_ns[i] = walk.gap_ns;
    results->lag_ns[i] = walk.at_ns - time_ns;
}

void trials_run(const TrialRunner *runner, const Draws *draws, uint64_t first_seed,
                TrialResults *results)
{
    assert(draws->count <= BATCH);
    const double *times_ns = draws->times_ns;
    for (size_t i = draws->count; i % LANES != 0; i++)
        results->retries[i] = results->delay_ns[i] = results->lag_ns[i] = 0;
    if (runner->is_stepped)
        lockstep_run(runner->policy, runner->steady_retry, runner->calls.attempt_time, times_ns,
                     draws->count, first_seed, results);
    else
        look_up(runner, times_ns, draws->count, results);

    /* The fast paths know nothing of blips, so the trials that have any are put right here. */
    for (size_t i = 0; runner->calls.failure_rate > 0 && i < draws->count; i++) {
        if (times_ns[i] > 0 && (draws->blips[i] == 0 || results->retries[i] == 0))
            continue;
        if (runner->is_stepped)
            walk_after_blips(runner, times_ns[i], draws->blips[i], first_seed + i, results, i);
        else
            look_up_after_blips(&runner->schedule, times_ns[i], draws->blips[i], results, i);
    }
}

double trials_steps(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls,
                    double trials)
{
    const bool fits_table =
        fibretry_steady_retry(policy) <= LONGEST_SCHEDULE_TABLE ||
        walk_retries_within(policy, calls->attempt_time, recovery_reach(recovery)) <
            0.9 * LONGEST_SCHEDULE_TABLE;
    if (!policy_is_random(policy) && fits_table)
        return 0;

    /* The mean over slices of the tail, each half the last, until a run would seldom reach one. */
    double steps = 0;
    for (int halvings = 1; halvings <= log2(10 * trials); halvings++) {
        const double share = ldexp(1, -halvings);
        steps += share * walk_retries_within(policy, calls->attempt_time,
                                             recovery_tail_quantile(recovery, 1.4 * share));
    }
    /* A trial with blips is walked again on its own, at about ten times the cost of a step. */
    const double rate = calls->failure_rate;
    return steps * calls_outage_share(calls) * (1 + 10 * rate) + 10 * rate / (1 - rate);
}

double trials_work(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls,
                   double trials)
{
    /* Seconds for a trial, for a step in one lane, and for a step of a batch's last trial. */
    static const double TRIAL = 15e-9;
    static const double STEP = 1.2e-9;
    static const double LONE_STEP = 40e-9;
    const double steps = trials_steps(policy, recovery, calls, trials);
    /* A batch lasts as long as its longest trial. This allows for the worst of ten. */
    const double longest =
        steps > 0 ? walk_retries_within(policy, calls->attempt_time,
                                        recovery_tail_quantile(recovery, 0.1 / fmin(trials, BATCH)))
                  : 0;
    return trials * (TRIAL + steps * STEP) + longest * LONE_STEP;
}
