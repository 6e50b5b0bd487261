/* Advice for a fleet, tried in the fleet simulator at full size. */
#include "sim/advice/advice.h"

#include "sim/model/walk.h"

#include <math.h>
#include <stdio.h>

enum { RUNS = 3, QUEUE_SECONDS = 5 };

bool confirmation_run(Confirmation *confirmation, const Question *question, const Mixture *outages,
                      bool force, const Execution *execution, Error *error)
{
    /* The median outage, unless the clients would have given up by then and so test nothing. */
    const fibretry_policy *chosen = &confirmation->policies[0].rule;
    const double time =
        fmin(problem_outage_quantile(outages, 0.5), walk_latest_retry(chosen, 0) / 2);
    confirmation->outage =
        (Scenario){.name = "median outage", .recovery = recovery_constant(time), .weight = 1};
    snprintf(confirmation->outage.label, sizeof confirmation->outage.label, "an outage of %s",
             show_setting(time, FEW_DIGITS).text);

    Fleet *fleet = &confirmation->fleet;
    *fleet = (Fleet){.model = MODEL_OUTAGE,
                     .service = USUAL_SERVICE,
                     .runs = RUNS,
                     .policies = confirmation->policies,
                     .policy_count = confirmation->count,
                     .scenarios = &confirmation->outage,
                     .scenario_count = 1,
                     .sizes = {question->clients},
                     .size_count = 1,
                     .with_timelines = true};
    Service *service = &fleet->service;
    service_set_capacity(service, question->capacity);
    service->arrival_rate = 0;
    service->queue = (uint64_t)ceil(QUEUE_SECONDS * question->capacity);
    service->timeout = question->calls.attempt_time > 0
                           ? question->calls.attempt_time
                           : fmax(service->timeout, 20 * service->service_time);
    /* Time for a few more delays, so that sleeping clients are not taken for lost ones. */
    const uint64_t retry = (uint64_t)fmin(walk_retries_within(chosen, 0, time) + 2, 1e18);
    service->horizon =
        fmin(fmax(3 * (double)fibretry_delay_window(chosen, retry).high_ns / NS_PER_SECOND,
                  30 * (double)service->queue / question->capacity),
             1e8);

    fleet_prepare(fleet);
    return fleet_check(fleet, execution->seed, force, error) &&
           fleet_simulate(fleet, execution, error);
}
