/*
 * A policy is judged by what it does, not by how it is spelt: `fibonacci:cap=1s` is a fixed
 * interval, and a cap that its retries never reach is no cap. So it is first put in its plainest
 * form, and then held against the target's row.
 */
#include "sim/targets/writing.h"

#include "common/choose.h"
#include "sim/model/walk.h"
#include "sim/model/worst_case.h"
#include "sim/targets/target.h"

#include <inttypes.h>
#include <math.h>

const Target *const TARGETS[] = {&TENACITY, &P_RETRY, &CENKALTI,     &CENKALTI_V5, &GRPC, &CURL,
                                 &ENVOY,    &ISTIO,   &RESILIENCE4J, &POLLY,       NULL};

enum { TARGET_COUNT = sizeof TARGETS / sizeof(const Target *) - 1 };

bool target_choose(const Target **target, const char *name, Error *error)
{
    const char *names[TARGET_COUNT];
    for (size_t i = 0; i < TARGET_COUNT; i++)
        names[i] = TARGETS[i]->name;
    size_t index = 0;
    const bool ok = choose_name("target", name, names, TARGET_COUNT, &index, error);
    *target = TARGETS[ok ? index : 0];
    if (ok || g_str_has_suffix(error->message, "?")) /* it suggests a name */
        return ok;
    g_autoptr(GString) list = g_string_new(TARGET_NAMES);
    g_string_replace(list, "\n  ", " ", 0);
    return fail_input(error, "unknown target '%.80s'; choose %s", name, list->str);
}

/* The top of the widest window that its retries meet. */
static int64_t longest_delay_ns(const fibretry_policy *policy)
{
    int64_t longest = fibretry_delay_window(policy, policy->retries).high_ns;
    for (uint64_t retry = 1; retry < policy->retries && retry < policy->delay_count; retry++)
        longest = MAX(longest, fibretry_delay_window(policy, retry).high_ns);
    return longest;
}

static fibretry_policy plainest(fibretry_policy policy)
{
    if (policy.retries == 0) { /* no delay is ever taken, so any that it can write will do */
        policy.family = FIBRETRY_FIXED;
        policy.jitter = FIBRETRY_JITTER_NONE;
        policy.base_ns = FIBRETRY_SECOND;
        policy.cap_ns = policy.deadline_ns = FIBRETRY_NEVER;
    }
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
    return ok;
}

static bool can_time(const Target *target, int64_t ns)
{
    const double seconds = (double)ns / NS_PER_SECOND;
    return is_whole(target, ns) && seconds >= target->shortest_timeout &&
           (target->longest_timeout == 0 || seconds <= target->longest_timeout);
}

static bool keeps_timeout(const Target *target, int64_t ns)
{
    return ns == FIBRETRY_NEVER || (!target->lacks_timeout && can_time(target, ns));
}

static bool keeps_max_time(const Target *target, int64_t ns)
{
    return ns == FIBRETRY_NEVER || (!target->lacks_max_time && can_time(target, ns));
}

/* The shorter of a policy's limit and one in seconds, which is 0 for none. */
static int64_t shorter_ns(int64_t ns, double seconds)
{
    const double other_ns = round(seconds * NS_PER_SECOND);
    return seconds > 0 && other_ns < (double)ns ? (int64_t)fmax(other_ns, 1) : ns;
}

/* The policy as it is written: at its plainest, with the limits that the client keeps to. */
static fibretry_policy as_written(const Target *target, const Export *export)
{
    fibretry_policy policy = plainest(export->policy);
    const int64_t timeout_ns = shorter_ns(policy.timeout_ns, export->attempt_time);
    const int64_t max_time_ns = shorter_ns(policy.max_time_ns, export->max_time);
    if (policy.retries == 0 && keeps_max_time(target, MIN(timeout_ns, max_time_ns))) {
        policy.max_time_ns = MIN(timeout_ns, max_time_ns); /* the attempt is the whole call */
        policy.timeout_ns = FIBRETRY_NEVER;
        return policy;
    }
    if (keeps_timeout(target, timeout_ns))
        policy.timeout_ns = timeout_ns;
    if (keeps_max_time(target, max_time_ns))
        policy.max_time_ns = max_time_ns;
    return policy;
}

/* Whether the retries end in time, however long the attempts and the delays turn out. */
static bool ends_within(const Export *export, int64_t limit_ns)
{
    fibretry_policy uncut = export->policy;
    uncut.max_time_ns = FIBRETRY_NEVER;
    const double longest = worst_case(&uncut, export->attempt_time).longest;
    return limit_ns == FIBRETRY_NEVER || round(longest * NS_PER_SECOND) <= (double)limit_ns;
}

static bool check_limits(const Target *target, const Export *export, GString *why)
{
    const fibretry_policy policy = as_written(target, export);
    const int64_t allowed_ns = shorter_ns(FIBRETRY_NEVER, export->max_time);
    const bool attempts_end = export->attempt_time > 0 || policy.timeout_ns != FIBRETRY_NEVER;
    bool ok = true;
    if (target->most_retries > 0 && policy.retries > target->most_retries)
        ok = refuse(why, "it makes at most %" PRIu64 " calls", target->most_retries + 1);
    if (!target->has_deadline && policy.deadline_ns != FIBRETRY_NEVER)
        ok = refuse(why, "it has no deadline that refuses a late retry");
    if (!keeps_timeout(target, policy.timeout_ns))
        ok = refuse(why, "it cannot end one attempt after %s",
                    show_setting((double)policy.timeout_ns / NS_PER_SECOND, ALL_DIGITS).text);
    if (!keeps_max_time(target, policy.max_time_ns) &&
        !(attempts_end && ends_within(export, policy.max_time_ns)))
        ok = refuse(why, "it cannot end the whole call after %s, so timeout= and retries= must",
                    show_setting((double)policy.max_time_ns / NS_PER_SECOND, ALL_DIGITS).text);
    if (export->policy.max_time_ns > allowed_ns && !ends_within(export, allowed_ns))
        ok = refuse(why, "a call can pass --max-time");
    if (policy.budget != FIBRETRY_BUDGET_NONE && policy.budget != target->budget)
        ok = refuse(why, "it has no such retry budget");
    if (policy.breaker_percent > 0 && !target->has_breaker)
        ok = refuse(why, "it has no such circuit breaker");
    return ok;
}

bool target_can_run(const Target *target, const Export *export, GString *why)
{
    fibretry_policy policy = plainest(export->policy);
    bool ok = policy.retries == 0 || check_delays(target, &policy, why);
    const char *change = ok && target->adapt ? target->adapt(&policy) : NULL;
    if (change)
        ok = refuse(why, "%s", change);
    if (!export->may_need_newest && target->older_unit_ns && policy.base_ns % target->older_unit_ns)
        ok = refuse(why, "only its newest versions take such a delay");
    return check_limits(target, export, why) && ok;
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
    const int64_t first_ns = MAX(fibretry_nominal_delay(&own, 1), FIBRETRY_MILLISECOND);
    const double factor =
        pow((double)fibretry_nominal_delay(&own, (uint64_t)count) / (double)first_ns,
            1 / fmax(count - 1, 1));
    policy->family = FIBRETRY_EXPONENTIAL;
    policy->base_ns = first_ns;
    policy->factor =
        target->only_factor > 0 ? target->only_factor : fmax(round(100 * factor) / 100, 1);
    policy->start = 1;
    policy->delays_ns = NULL;
    policy->delay_count = 0;
    if (own.family == FIBRETRY_LIST || target->only_factor > factor) /* no longer than it was */
        policy->cap_ns = longest_delay_ns(&nominal);
    policy->cap_ns = MAX(policy->cap_ns, policy->base_ns);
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
        policy->cap_ns = nearest_whole(target, MAX(policy->cap_ns, policy->base_ns));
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

/* Leaves out the timeout, the budget and the breaker that the client lacks. */
static void adapt_guards(const Target *target, fibretry_policy *policy)
{
    if (target->unit_ns > 0 && policy->timeout_ns != FIBRETRY_NEVER)
        policy->timeout_ns = MAX(policy->timeout_ns / target->unit_ns, 1) * target->unit_ns;
    if (!keeps_timeout(target, policy->timeout_ns))
        policy->timeout_ns = FIBRETRY_NEVER;
    if (policy->budget == FIBRETRY_BUDGET_PERCENT && policy->budget_percent > 0)
        policy->token_ratio = policy->budget_percent / 100;
    if (policy->budget != FIBRETRY_BUDGET_NONE)
        policy->budget = target->budget;
    if (!target->has_breaker)
        policy->breaker_percent = 0;
}

/* Meets by a count of retries the deadline and the time limit that nothing else would meet. */
static void adapt_retries(const Target *target, Export *export)
{
    fibretry_policy *policy = &export->policy;
    if (!target->has_deadline && policy->deadline_ns != FIBRETRY_NEVER) {
        const double attempt_time = worst_case(policy, export->attempt_time).attempt_time;
        policy->retries = (uint64_t)fmin(walk_fewest_retries(policy, attempt_time), INT32_MAX);
        policy->deadline_ns = FIBRETRY_NEVER;
    }
    int64_t limit_ns = FIBRETRY_NEVER;
    if (!keeps_max_time(target, policy->max_time_ns)) {
        limit_ns = policy->max_time_ns;
        policy->max_time_ns = FIBRETRY_NEVER;
    }
    limit_ns = shorter_ns(limit_ns, export->max_time);
    if (policy->max_time_ns <= limit_ns || ends_within(export, limit_ns))
        return;
    uint64_t fitting = 0;
    for (uint64_t too_many = MIN(policy->retries, INT32_MAX); fitting + 1 < too_many;) {
        policy->retries = fitting + (too_many - fitting) / 2;
        if (ends_within(export, limit_ns))
            fitting = policy->retries;
        else
            too_many = policy->retries;
    }
    policy->retries = fitting;
}

bool target_nearest(const Target *target, Export *export)
{
    fibretry_policy *policy = &export->policy;
    if (target_can_run(target, export, NULL))
        return true;
    if (target->most_retries > 0 && policy->retries > target->most_retries)
        policy->retries = target->most_retries;
    adapt_guards(target, policy);
    /* Fewer retries may keep clear of the cap, and other delays fit other retries: hence twice. */
    const fibretry_policy asked = *policy;
    for (int pass = 0; pass < 2; pass++) {
        const uint64_t retries = policy->retries;
        *policy = asked;
        policy->retries = retries;
        adapt_delays(target, policy);
        adapt_retries(target, export);
    }
    return target_can_run(target, export, NULL);
}

void target_write(const Target *target, const Export *export, GString *out, GString *remarks)
{
    Export written = *export;
    written.policy = as_written(target, export);
    write_template(target, &written, out, remarks);
}
