/*
 * A cap can be too large, leaving clients asleep, as well as too small. So a ladder is walked down
 * from the top, which also spares the costly tiny caps, and the lowest safe rung is refined.
 */
#include "sim/fleet/cap_search.h"

#include <math.h>

enum { FAILURES_TO_STOP = 3 };

static const double RUNG_RATIO = 1.4;
static const double PRECISION = 1.03;

typedef struct {
    const FleetStudy *study;
    const FleetCase *fleet_case;
    const Execution *execution;
} Question;

typedef enum { CAP_SAFE, CAP_TOO_SLOW, CAP_OVERLOADS } CapVerdict;

/* Stops early once too many runs have failed. The batches do not depend on the threads. */
static bool judge(const Question *question, double cap_ns, CapVerdict *verdict, Error *error)
{
    const uint64_t runs = question->study->runs;
    Policy capped = *question->fleet_case->policy;
    capped.rule.cap_ns = llround(cap_ns);
    FleetCase trial = {.policy = &capped,
                       .clients = question->fleet_case->clients,
                       .scenario = question->fleet_case->scenario};
    FleetStudy study = *question->study;
    study.cases = &trial;
    study.case_count = 1;
    for (uint64_t done = 0; done < runs && done - trial.safe_runs <= runs / 20;) {
        const uint64_t batch = done + 2 < runs - done ? done + 2 : runs - done;
        if (!fleet_run(&study, done, batch, question->execution, error))
            return false;
        done += batch;
        if (study.max_load > 0 && trial.metrics[FLEET_PEAK_LOAD].max > study.max_load) {
            *verdict = CAP_OVERLOADS;
            return true;
        }
    }
    *verdict = trial.metrics[FLEET_COLLAPSED].mean >= 0.5 ? CAP_OVERLOADS : CAP_TOO_SLOW;
    if (trial.safe_runs >= runs - runs / 20)
        *verdict = CAP_SAFE;
    return true;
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
    return fmin(longest, round_cap(2 * question->study->service.horizon * NS_PER_SECOND));
}

/* Sets the lowest safe rung, or NaN, and the unsafe one below it, or 0. */
static bool walk_down(const Question *question, double *safe, double *unsafe, Error *error)
{
    const double base = fmax((double)question->fleet_case->policy->rule.base_ns, 1);
    double cap = fmax(top_rung(question), base);
    *safe = NAN;
    for (int failures = 0; failures < FAILURES_TO_STOP;) {
        CapVerdict verdict = CAP_SAFE;
        if (!judge(question, cap, &verdict, error))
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

bool cap_search(const FleetStudy *study, const FleetCase *fleet_case, const Execution *execution,
                CapSearch *search, Error *error)
{
    *search = (CapSearch){.asked = fleet_case->policy};
    Execution standing = *execution; /* there is no telling how far along a search is */
    standing.to = standing.from;
    const Question question = {study, fleet_case, &standing};
    double safe = NAN;
    double unsafe = 0;
    if (!walk_down(&question, &safe, &unsafe, error))
        return false;
    if (isnan(safe))
        return true;
    while (unsafe > 0 && safe > unsafe * PRECISION) {
        const double middle = floor(round_cap(sqrt(safe * unsafe)));
        if (middle <= unsafe || middle >= safe)
            break;
        CapVerdict verdict = CAP_SAFE;
        if (!judge(&question, middle, &verdict, error))
            return false;
        *(verdict == CAP_SAFE ? &safe : &unsafe) = middle;
    }
    fibretry_policy rule = fleet_case->policy->rule;
    rule.cap_ns = llround(safe);
    return policy_from_rule(&search->found, &rule, error);
}
