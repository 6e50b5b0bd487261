/*
 * A policy is judged by what it does, not by how it is spelt: `fibonacci:cap=1s` is a fixed
 * interval, and a cap that its retries never reach is no cap. So it is first put in its plainest
 * form, and then held against the target's row.
 */
#include "sim/targets/writing.h"

#include "common/choose.h"
#include "sim/model/walk.h"
#include "sim/targets/target.h"

#include <inttypes.h>
#include <math.h>

const Target *const TARGETS[] = {&TENACITY, &P_RETRY,      &CENKALTI, &GRPC, &CURL,
                                 &ENVOY,    &RESILIENCE4J, &POLLY,    NULL};

enum { TARGET_COUNT = sizeof TARGETS / sizeof(const Target *) - 1 };

bool target_choose(const Target **target, const char *name, Error *error)
{
    const char *names[TARGET_COUNT];
    for (size_t i = 0; i < TARGET_COUNT; i++)
        names[i] = TARGETS[i]->name;
    size_t index = 0;
    const bool ok = choose_name("target", name, names, TARGET_COUNT, &index, error);
    *target = TARGETS[ok ? index : 0];
    return ok;
}

/* The top of the widest window that its retries meet. */
static int64_t longest_delay_ns(const fibretry_policy *policy)
{
    int64_t longest = fibretry_delay_window(policy, policy->retries).high_ns;
    for (uint64_t retry = 1; retry < policy->retries && retry < policy->delay_count; retry++) {
        const int64_t high_ns = fibretry_delay_window(policy, retry).high_ns;
        longest = high_ns > longest ? high_ns : longest;
    }
    return longest;
}

static fibretry_policy plainest(fibretry_policy policy)
{
    if (!policy_is_random(&policy))
        policy.jitter = FIBRETRY_JITTER_NONE;
    if (policy.jitter == FIBRETRY_JITTER_DECORRELATED)
        return policy;
    fibretry_policy nominal = policy;
    nominal.jitter = FIBRETRY_JITTER_NONE;
    if (longest_delay_ns(&nominal) == policy.base_ns &&
        (policy.family != FIBRETRY_LIST || distinct_delays(&policy) == 1))
        policy.family = FIBRETRY_FIXED;
    fibretry_policy uncapped = policy;
    uncapped.cap_ns = FIBRETRY_NEVER;
    policy.overshoot &= policy.jitter == FIBRETRY_JITTER_PERCENT;
    return longest_delay_ns(&uncapped) == longest_delay_ns(&policy) ? uncapped : policy;
}

PRINTF_LIKE(2) static bool refuse(GString *why, const char *format, ...)
{
    if (why) {
        g_string_append(why, why->len > 0 ? "; " : "");
        va_list arguments;
        va_start(arguments, format);
        g_string_append_vprintf(why, format, arguments);
        va_end(arguments);
    }
    return false;
}

static bool check_jitter(const Target *target, const fibretry_policy *policy, GString *why)
{
    static const char *const names[] = {"no",      "full",         "equal",
                                        "percent", "decorrelated", "first-retry"};
    const bool is_percent = policy->jitter == FIBRETRY_JITTER_PERCENT;
    if (target->only_percent > 0 && (!is_percent || policy->jitter_percent != target->only_percent))
        return refuse(why, "its jitter is always ±%g%%", target->only_percent);
    if (target->jitters == BIT(FIBRETRY_JITTER_FULL) && policy->jitter != FIBRETRY_JITTER_FULL)
        return refuse(why, "its jitter is always full");
    if (!(target->jitters & BIT(policy->jitter)))
        return refuse(why, "it has no %s jitter", names[policy->jitter]);
    if (policy->cap_ns == FIBRETRY_NEVER || policy->jitter == FIBRETRY_JITTER_NONE)
        return true;
    if (target->cap_rule == CAP_CUTS_JITTER)
        return refuse(why, "its jitter vanishes at the cap");
    return target->cap_rule != CAP_IS_PASSED || !is_percent || policy->overshoot ||
           refuse(why, "its jitter passes the cap, as with overshoot=yes");
}

static bool is_whole(const Target *target, int64_t ns)
{
    return target->unit_ns == 0 || ns == FIBRETRY_NEVER || (ns > 0 && ns % target->unit_ns == 0);
}

static bool check_delays(const Target *target, const fibretry_policy *policy, GString *why)
{
    bool ok = check_jitter(target, policy, why);
    if (!(target->families & BIT(policy->family)))
        ok = refuse(why, "it has no %s delays", fibretry_family_name(policy->family));
    if (policy->family == FIBRETRY_EXPONENTIAL && target->only_factor > 0 &&
        policy->factor != target->only_factor)
        ok = refuse(why, "its factor is always %g", target->only_factor);
    if (!is_whole(target, policy->base_ns) || !is_whole(target, policy->cap_ns))
        ok = refuse(why, "its delays are whole multiples of %s, above zero",
                    show_duration((double)target->unit_ns / NS_PER_SECOND).text);
    if (target->longest > 0 && (double)longest_delay_ns(policy) > target->longest * NS_PER_SECOND)
        ok = refuse(why, "its longest delay is %s", show_duration(target->longest).text);
    fibretry_policy adapted = *policy;
    const char *change = ok && target->adapt ? target->adapt(&adapted) : NULL;
    return change ? refuse(why, "%s", change) : ok;
}

/* Attempts may fail sooner than their timeout. That lets more retries in, right up to a deadline.
 */
static double longest_call(const Export *export)
{
    fibretry_policy counted = export->policy;
    counted.deadline_ns = FIBRETRY_NEVER;
    double latest = walk_latest_retry(&counted, export->attempt_time);
    if (export->policy.deadline_ns != FIBRETRY_NEVER)
        latest = fmin(latest, (double)export->policy.deadline_ns / NS_PER_SECOND);
    return walk_call_time((double)counted.retries, latest, export->attempt_time);
}

bool target_can_run(const Target *target, const Export *export, GString *why)
{
    const fibretry_policy policy = plainest(export->policy);
    bool ok = policy.retries == 0 || check_delays(target, &policy, why);
    if (target->most_retries > 0 && policy.retries > target->most_retries)
        ok = refuse(why, "it makes at most %" PRIu64 " calls", target->most_retries + 1);
    if (!target->has_deadline && policy.deadline_ns != FIBRETRY_NEVER && policy.retries > 0)
        ok = refuse(why, "it has no deadline that refuses a late retry");
    if (export->max_time > 0 && longest_call(export) > export->max_time * (1 + 1e-12))
        ok = refuse(why, "a call can pass --max-time");
    return ok;
}

void target_adapt_jitter(const Target *target, fibretry_policy *policy)
{
    static const fibretry_jitter widest_first[] = {FIBRETRY_JITTER_FULL, FIBRETRY_JITTER_EQUAL,
                                                   FIBRETRY_JITTER_PERCENT, FIBRETRY_JITTER_NONE};
    static const double USUAL_PERCENT = 50;
    if (!(target->jitters & BIT(policy->jitter))) {
        size_t i = 0;
        while (!(target->jitters & BIT(widest_first[i])))
            i++;
        policy->jitter = widest_first[i];
        policy->jitter_percent = USUAL_PERCENT;
    }
    const bool is_percent = policy->jitter == FIBRETRY_JITTER_PERCENT;
    if (!is_percent || target->only_percent > 0)
        policy->jitter_percent = is_percent ? target->only_percent : 0;
    policy->overshoot = is_percent && (policy->overshoot || target->cap_rule == CAP_IS_PASSED);
}

/* Exponential backoff through its first delay and the last one that matters. */
static void make_exponential(const Target *target, fibretry_policy *policy)
{
    enum { MOST_FITTED = 12 };
    const fibretry_policy own = *policy;
    fibretry_policy nominal = own;
    nominal.jitter = FIBRETRY_JITTER_NONE;
    const double count = fmin((double)distinct_delays(&own), MOST_FITTED);
    const double first = fmax((double)own.base_ns, 1e6);
    const double factor =
        pow((double)fibretry_nominal_delay(&own, (uint64_t)count) / first, 1 / fmax(count - 1, 1));
    policy->family = FIBRETRY_EXPONENTIAL;
    policy->base_ns = (int64_t)first;
    policy->factor =
        target->only_factor > 0 ? target->only_factor : fmax(round(100 * factor) / 100, 1);
    policy->start = 1;
    policy->delays_ns = NULL;
    policy->delay_count = 0;
    if (own.family == FIBRETRY_LIST || target->only_factor > factor) /* no longer than it was */
        policy->cap_ns = longest_delay_ns(&nominal);
    if (policy->cap_ns < policy->base_ns)
        policy->cap_ns = policy->base_ns;
}

static int64_t nearest_whole(const Target *target, int64_t ns)
{
    const int64_t unit = target->unit_ns > 0 ? target->unit_ns : 1;
    if (target->longest > 0 && (double)ns > target->longest * NS_PER_SECOND / 2)
        ns = llround(target->longest * NS_PER_SECOND / 2); /* jitter may double it */
    if (ns > INT64_MAX - unit || is_whole(target, ns))
        return ns;
    return ns < unit ? unit : (ns + unit / 2) / unit * unit;
}

static void adapt_delays(const Target *target, fibretry_policy *policy)
{
    target_adapt_jitter(target, policy);
    *policy = plainest(*policy);
    const bool is_stuck = policy->family == FIBRETRY_LIST && !check_delays(target, policy, NULL);
    if (is_stuck || !(target->families & BIT(policy->family)) ||
        (policy->family == FIBRETRY_EXPONENTIAL && target->only_factor > 0 &&
         policy->factor != target->only_factor))
        make_exponential(target, policy);
    if (!check_delays(target, policy, NULL)) {
        policy->base_ns = nearest_whole(target, policy->base_ns);
        policy->cap_ns = nearest_whole(target, policy->cap_ns > policy->base_ns ? policy->cap_ns
                                                                                : policy->base_ns);
        *policy = plainest(*policy);
    }
    if (target->cap_rule == CAP_CUTS_JITTER && policy->cap_ns != FIBRETRY_NEVER) {
        /* One of the two must go. Jitter is worth more than a cap that at most halves a delay. */
        fibretry_policy uncapped = *policy;
        uncapped.cap_ns = FIBRETRY_NEVER;
        if (policy_is_random(policy) && longest_delay_ns(&uncapped) / 2 <= policy->cap_ns &&
            check_delays(target, &uncapped, NULL))
            *policy = uncapped;
        else
            policy->jitter = FIBRETRY_JITTER_NONE;
    }
    if (target->adapt)
        target->adapt(policy);
}

static int64_t last_start_ns(const Export *export)
{
    return llround(fmax(export->max_time - 2 * export->attempt_time, 0) * NS_PER_SECOND);
}

bool target_nearest(const Target *target, Export *export)
{
    fibretry_policy *policy = &export->policy;
    if (target_can_run(target, export, NULL))
        return true;
    if (target->most_retries > 0 && policy->retries > target->most_retries)
        policy->retries = target->most_retries;
    if (export->max_time > 0 && longest_call(export) > export->max_time)
        policy->deadline_ns = last_start_ns(export);
    /* Fewer retries may keep clear of the cap, and other delays fit other retries, so twice over.
     */
    const fibretry_policy asked = *policy;
    for (int pass = 0; pass < 2; pass++) {
        const uint64_t retries = policy->retries;
        *policy = asked;
        policy->retries = retries;
        adapt_delays(target, policy);
        if (export->max_time > 0 && longest_call(export) > export->max_time)
            policy->deadline_ns = last_start_ns(export);
        if (!target->has_deadline && policy->deadline_ns != FIBRETRY_NEVER) {
            policy->retries =
                (uint64_t)fmin(walk_fewest_retries(policy, export->attempt_time), INT32_MAX);
            policy->deadline_ns = FIBRETRY_NEVER;
        }
    }
    return target_can_run(target, export, NULL);
}

void target_write(const Target *target, const Export *export, GString *out, GString *remarks)
{
    Export plain = *export;
    plain.policy = plainest(export->policy);
    if (plain.policy.retries == 0) { /* no delay is ever taken, so any that it can write will do */
        plain.policy = fibretry_policy_of(FIBRETRY_FIXED);
        plain.policy.retries = 0;
    }
    target->write(&plain, out, remarks);
    g_string_append_printf(remarks, "%s\n", target->checked);
}
