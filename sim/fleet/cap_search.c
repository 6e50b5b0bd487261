/*
 * A cap can be too large, leaving clients asleep, as well as too small. So a ladder is walked down
 * from the top, which also spares the costly tiny caps, and the lowest safe rung is refined.
 */
#include "sim/fleet/study.h"

enum { FAILURES_TO_STOP = 3 };

static const double RUNG_RATIO = 1.4;
static const double PRECISION = 1.03;

typedef struct {
    const Fleet *fleet;
    const FleetCase *fleet_case;
    Execution execution;
    Error *error;
} Question;

typedef enum { CAP_SAFE, CAP_TOO_SLOW, CAP_OVERLOADS, CAP_ERROR } CapVerdict;

/* Stops early once too many runs have failed. The batches do not depend on the threads. */
static CapVerdict judge(const Question *question, double cap_ns)
{
    const uint64_t runs = question->fleet->runs;
    Policy capped = *question->fleet_case->policy;
    capped.rule.cap_ns = llround(cap_ns);
    FleetCase trial = {.policy = &capped,
                       .clients = question->fleet_case->clients,
                       .scenario = question->fleet_case->scenario};
    Fleet fleet = *question->fleet;
    fleet.cases = &trial;
    fleet.case_count = 1;
    for (uint64_t done = 0; done < runs && done - trial.safe_runs <= runs / 20;) {
        const uint64_t batch = MIN(done + 2, runs - done);
        if (!fleet_run(&fleet, done, batch, &question->execution, question->error))
            return CAP_ERROR;
        done += batch;
        if (fleet.max_load > 0 && trial.metrics[FLEET_PEAK_LOAD].max > fleet.max_load)
            return CAP_OVERLOADS;
    }
    if (trial.safe_runs >= runs - runs / 20)
        return CAP_SAFE;
    return trial.metrics[FLEET_COLLAPSED].mean >= 0.5 ? CAP_OVERLOADS : CAP_TOO_SLOW;
}

/* Two significant digits of seconds, or three just above a power of ten. */
static double round_cap(double cap_ns)
{
    const double unit = pow(10, floor(log10(cap_ns / 4)) - 1);
    return fmax(unit * round(cap_ns / unit), 1);
}

/* Above this, the cap changes nothing that the run can see. */
static double top_rung(const Question *question)
{
    fibretry_policy uncapped = question->fleet_case->policy->rule;
    uncapped.cap_ns = FIBRETRY_NEVER;
    double longest = (double)fibretry_delay_window(&uncapped, UINT64_MAX).high_ns;
    for (uint64_t retry = 1; retry < uncapped.delay_count; retry++)
        longest = fmax(longest, (double)fibretry_delay_window(&uncapped, retry).high_ns);
    return fmin(longest, round_cap(2 * question->fleet->service.horizon * NS_PER_SECOND));
}

/* Sets the lowest safe rung and the unsafe one below it. They start as NaN and 0, for none. */
static bool walk_down(const Question *question, double *safe, double *unsafe)
{
    const double base = fmax((double)question->fleet_case->policy->rule.base_ns, 1);
    double cap = fmax(top_rung(question), base);
    for (int failures = 0; failures < FAILURES_TO_STOP;) {
        const CapVerdict verdict = judge(question, cap);
        if (verdict == CAP_ERROR)
            return false;
        if (verdict == CAP_SAFE) {
            *safe = cap;
            *unsafe = failures = 0;
        } else if (verdict == CAP_OVERLOADS || !isnan(*safe)) {
            *unsafe = failures++ == 0 ? cap : *unsafe;
        }
        if (cap <= base)
            break;
        cap = fmax(floor(round_cap(cap / RUNG_RATIO)), base);
    }
    return true;
}

bool cap_search(const Fleet *fleet, FleetCase *fleet_case, const Execution *execution, Error *error)
{
    Question question = {fleet, fleet_case, *execution, error};
    question.execution.to = execution->from; /* there is no telling how far along a search is */
    double safe = NAN;
    double unsafe = 0;
    if (!walk_down(&question, &safe, &unsafe))
        return false;
    if (isnan(safe))
        return true;
    while (unsafe > 0 && safe > unsafe * PRECISION) {
        const double middle = floor(round_cap(sqrt(safe * unsafe)));
        if (middle <= unsafe || middle >= safe)
            break;
        const CapVerdict verdict = judge(&question, middle);
        if (verdict == CAP_ERROR)
            return false;
        *(verdict == CAP_SAFE ? &safe : &unsafe) = middle;
    }
    fibretry_policy rule = fleet_case->policy->rule;
    rule.cap_ns = llround(safe);
    return policy_from_rule(&fleet_case->capped, &rule, error);
}
