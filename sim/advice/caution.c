#include "sim/advice/caution.h"

#include "sim/advice/choices.h"
#include "sim/model/distribution.h"

#include <math.h>

static const double SHORT_OUTAGE = 30;
static const double FEW_SHORT_OUTAGES = 0.01;

static void mix_in_blips(Mixture *mixed, const Mixture *outages, double share)
{
    mixture_add(mixed, share, &(Recovery){.kind = &EXPONENTIAL, .parameters = {BLIP_MEAN_S}});
    for (const Part *part = outages->parts; part < outages->parts + outages->count; part++)
        mixture_add(mixed, (1 - share) * part->weight, &part->recovery);
}

bool caution_find(Cautious *cautious, const Question *question, const Problem *problem,
                  const Outages *given, const fibretry_policy *other)
{
    const Mixture *outages = &given->smoothed;
    *cautious = (Cautious){0};
    if (question->calls.failure_rate > 0 ||
        mixture_probability(&given->recorded, 0, SHORT_OUTAGE) >= FEW_SHORT_OUTAGES)
        return true;
    const bool is_met_midway = question->calls.availability > 0;
    Question wary = *question;
    wary.calls.failure_rate = is_met_midway ? CAUTIOUS_FAILURE_RATE : 0;
    wary.retry_price = problem->goal.price;
    wary.mean_lag = wary.mean_retries = NAN;
    wary.max_time = problem->max_time > 0 ? problem->max_time : (double)NAN;
    Problem with_blips;
    if (!problem_pose(&with_blips, &wary, outages,
                      &(Error){0})) /* the limits leave no room for it */
        return true;

    Mixture mixed = {0};
    mix_in_blips(&mixed, outages, is_met_midway ? 0 : BLIPS_AN_OUTAGE / (BLIPS_AN_OUTAGE + 1.0));
    Survival survival = problem_tabulate(&with_blips, &mixed);

    const Candidate best = choices_recommend(&with_blips, &survival, false);
    const Objective objective = {.survival = &survival, .goal = with_blips.goal};
    *cautious = (Cautious){isfinite(best.objective), best.policy,
                           objective_score(&objective, other).objective / best.objective - 1};
    survival_free(&survival);
    mixture_free(&mixed);
    return true;
}
