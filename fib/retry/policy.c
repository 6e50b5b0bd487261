/* A policy's defaults and valid ranges. */
#include "policy.h"
#include "scan.h"

#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const int64_t HOUR_NS = 3600 * FIBRETRY_SECOND;

const char *fibretry_family_name(fibretry_family family)
{
    static const char *const names[] = {"fixed", "linear", "exponential", "fibonacci", "list"};
    return (size_t)family < sizeof names / sizeof *names ? names[family] : NULL;
}

const char *fibretry_jitter_name(fibretry_jitter jitter)
{
    static const char *const names[] = {"none", "full", "equal", "%", "decorrelated", "once"};
    return (size_t)jitter < sizeof names / sizeof *names ? names[jitter] : NULL;
}

const char *fibretry_budget_name(fibretry_budget_rule rule)
{
    static const char *const names[] = {"none", "%", "grpc", "aws", "aws-2026"};
    return (size_t)rule < sizeof names / sizeof *names ? names[rule] : NULL;
}

double fibretry_default_burst(fibretry_budget_rule rule)
{
    return rule == FIBRETRY_BUDGET_AWS || rule == FIBRETRY_BUDGET_AWS_2026 ? 500 : 10;
}

int64_t fibretry_default_cap(const fibretry_policy *policy)
{
    const bool grows = policy->jitter == FIBRETRY_JITTER_DECORRELATED ||
                       (policy->family != FIBRETRY_FIXED && policy->family != FIBRETRY_LIST);
    if (!grows)
        return FIBRETRY_NEVER;
    return policy->base_ns > HOUR_NS ? policy->base_ns : HOUR_NS;
}

fibretry_policy fibretry_policy_of(fibretry_family family)
{
    static const int64_t default_list[] = {FIBRETRY_SECOND, 5 * FIBRETRY_SECOND,
                                           30 * FIBRETRY_SECOND};
    fibretry_policy policy = {.family = family,
                              .base_ns = FIBRETRY_SECOND,
                              .deadline_ns = FIBRETRY_NEVER,
                              .retries = FIBRETRY_UNLIMITED,
                              .factor = 2,
                              .start = 1,
                              .timeout_ns = FIBRETRY_NEVER,
                              .max_time_ns = FIBRETRY_NEVER,
                              .burst = fibretry_default_burst(FIBRETRY_BUDGET_NONE),
                              .token_ratio = 0.1,
                              .breaker_window = 100,
                              .breaker_open_ns = 5 * FIBRETRY_SECOND};
    policy.cap_ns = fibretry_default_cap(&policy);
    if (family == FIBRETRY_LIST) {
        policy.delays_ns = default_list;
        policy.delay_count = sizeof default_list / sizeof *default_list;
    }
    return policy;
}

bool fibretry_fail(fibretry_error *error, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

static bool check_list(const fibretry_policy *policy, fibretry_error *error)
{
    if (!policy->delays_ns || policy->delay_count == 0)
        return fibretry_fail(error, "the list has no delays; give at least one");
    if (policy->base_ns != policy->delays_ns[0])
        return fibretry_fail(error, "a list's base is its first delay; set base_ns to that");
    for (size_t i = 0; i < policy->delay_count; i++)
        if (policy->delays_ns[i] < 0)
            return fibretry_fail(error, "delay %zu is negative; give zero or more", i + 1);
    return true;
}

static bool check_budget(const fibretry_policy *policy, fibretry_error *error)
{
    if (!fibretry_budget_name(policy->budget) ||
        !(policy->budget_percent >= 0 && policy->budget_percent <= DBL_MAX))
        return fibretry_fail(error,
                             "the budget is unknown or negative; give a rule, or 0%% or more");
    if (!(policy->burst >= 1 && policy->burst <= DBL_MAX))
        return fibretry_fail(error, "burst %g is out of range; give 1 or more", policy->burst);
    return (policy->token_ratio > 0 && policy->token_ratio <= DBL_MAX) ||
           fibretry_fail(error, "token-ratio %g is out of range; give more than 0",
                         policy->token_ratio);
}

static bool check_breaker(const fibretry_policy *policy, fibretry_error *error)
{
    if (!(policy->breaker_percent > 0 && policy->breaker_percent <= 100))
        return fibretry_fail(error, "breaker %g%% is out of range; give up to 100%%",
                             policy->breaker_percent);
    if (policy->breaker_window < 1 || policy->breaker_window > FIBRETRY_LONGEST_WINDOW)
        return fibretry_fail(error, "breaker-window %" PRIu64 " is out of range; give 1 to %d",
                             policy->breaker_window, FIBRETRY_LONGEST_WINDOW);
    return policy->breaker_open_ns >= 0 ||
           fibretry_fail(error, "breaker-open is negative; give zero or more");
}

static bool check(const fibretry_policy *policy, fibretry_error *error)
{
    if (!fibretry_family_name(policy->family) || !fibretry_jitter_name(policy->jitter))
        return fibretry_fail(error, "unknown family or jitter; start from fibretry_policy_of()");
    if (policy->base_ns < 0 || policy->cap_ns < 0 || policy->deadline_ns < 0)
        return fibretry_fail(error, "base, cap or deadline is negative; give zero or more");
    if (policy->cap_ns < policy->base_ns)
        return fibretry_fail(error, "cap %s is below base %s; raise the cap or lower the base",
                             fibretry_spell_duration(policy->cap_ns).text,
                             fibretry_spell_duration(policy->base_ns).text);
    if (!(policy->factor >= 1 && policy->factor <= DBL_MAX))
        return fibretry_fail(error, "factor %g is out of range; give 1 or more", policy->factor);
    if (policy->start < 1)
        return fibretry_fail(error, "start 0 is out of range; give 1 or more");
    if (!(policy->jitter_percent >= 0 && policy->jitter_percent <= 100))
        return fibretry_fail(error, "jitter %g%% is out of range; give 0%% to 100%%",
                             policy->jitter_percent);
    if (policy->timeout_ns <= 0 || policy->max_time_ns <= 0)
        return fibretry_fail(error, "%s leaves no time for an attempt; give more than 0, or none",
                             policy->timeout_ns <= 0 ? "timeout" : "max-time");
    return (policy->family != FIBRETRY_LIST || check_list(policy, error)) &&
           (policy->budget == FIBRETRY_BUDGET_NONE || check_budget(policy, error)) &&
           (policy->breaker_percent == 0 || check_breaker(policy, error));
}

fibretry_status fibretry_policy_check(const fibretry_policy *policy, fibretry_error *error)
{
    return check(policy, error) ? FIBRETRY_OK : FIBRETRY_INVALID;
}
