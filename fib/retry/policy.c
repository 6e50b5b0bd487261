/* A policy's keys, defaults and valid ranges. */
#include "policy.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

static const int64_t HOUR_NS = 3600 * FIBRETRY_SECOND;

enum { ANY = 0xFF, HAS_BUDGET = 0x100, HAS_GRPC = 0x200, HAS_BREAKER = 0x400 };
#define ONLY(family) (1U << (family))
#define FIELD(name) offsetof(fibretry_policy, name)

const fibretry_key fibretry_keys[] = {
    {"base", DURATION, FIELD(base_ns), ANY - ONLY(FIBRETRY_LIST), NULL},
    {"factor", REAL, FIELD(factor), ONLY(FIBRETRY_EXPONENTIAL), NULL},
    {"start", COUNT, FIELD(start), ONLY(FIBRETRY_FIBONACCI), NULL},
    {"delays", DELAYS, FIELD(delays_ns), ONLY(FIBRETRY_LIST), NULL},
    {"cap", TIME_LIMIT, FIELD(cap_ns), ANY, NULL},
    {"jitter", JITTER, FIELD(jitter_percent), ANY, NULL},
    {"overshoot", YES_OR_NO, FIELD(overshoot), ANY, NULL},
    {"retries", RETRIES, FIELD(retries), ANY, NULL},
    {"deadline", TIME_LIMIT, FIELD(deadline_ns), ANY, NULL},
    {"timeout", TIME_LIMIT, FIELD(timeout_ns), ANY, NULL},
    {"max-time", TIME_LIMIT, FIELD(max_time_ns), ANY, NULL},
    {"budget", BUDGET, FIELD(budget_percent), ANY, NULL},
    {"burst", REAL, FIELD(burst), HAS_BUDGET, "a budget such as budget=10%"},
    {"token-ratio", REAL, FIELD(token_ratio), HAS_GRPC, "budget=grpc"},
    {"breaker", BREAKER, FIELD(breaker_percent), ANY, NULL},
    {"breaker-window", COUNT, FIELD(breaker_window), HAS_BREAKER, "a breaker such as breaker=50%"},
    {"breaker-open", DURATION, FIELD(breaker_open_ns), HAS_BREAKER,
     "a breaker such as breaker=50%"},
};

bool fibretry_key_applies(const fibretry_key *key, const fibretry_policy *policy)
{
    return key->uses &
           (ONLY(policy->family) | (policy->budget != FIBRETRY_BUDGET_NONE ? HAS_BUDGET : 0) |
            (policy->budget == FIBRETRY_BUDGET_GRPC ? HAS_GRPC : 0) |
            (policy->breaker_percent > 0 ? HAS_BREAKER : 0));
}

const char *fibretry_family_name(fibretry_family family)
{
    static const char *const names[] = {"fixed", "linear", "exponential", "fibonacci", "list"};
    return (size_t)family < sizeof names / sizeof *names ? names[family] : NULL;
}

const char *const fibretry_jitter_names[] = {"none", "full", "equal", "%", "decorrelated", "once"};
const char *const fibretry_budget_names[] = {"none", "%", "grpc", "aws", "aws-2026"};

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

static bool check_numbers(const fibretry_policy *policy, fibretry_error *error)
{
    const struct {
        const char *key;
        double value, low, high;
        const char *range;
    } numbers[] = {
        {"factor", policy->factor, 1, DBL_MAX, "1 or more"},
        {"start", (double)policy->start, 1, DBL_MAX, "1 or more"},
        {"jitter", policy->jitter_percent, 0, 100, "0% to 100%"},
        {"deadline", (double)policy->deadline_ns, 0, DBL_MAX, "zero or more"},
        {"timeout", (double)policy->timeout_ns, 1, DBL_MAX, "more than 0, or none"},
        {"max-time", (double)policy->max_time_ns, 1, DBL_MAX, "more than 0, or none"},
        {"budget", policy->budget_percent, 0, DBL_MAX, "0% or more"},
        {"burst", policy->burst, 1, DBL_MAX, "1 or more"},
        {"token-ratio", policy->token_ratio, DBL_MIN, DBL_MAX, "more than 0"},
        {"breaker", policy->breaker_percent, 0, 100, "up to 100%"},
        {"breaker-window", (double)policy->breaker_window, 1, FIBRETRY_LONGEST_WINDOW, "1 to 1024"},
        {"breaker-open", (double)policy->breaker_open_ns, 0, DBL_MAX, "zero or more"},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(numbers[i].value >= numbers[i].low && numbers[i].value <= numbers[i].high))
            return fibretry_fail(error, "%s %g is out of range; give %s", numbers[i].key,
                                 numbers[i].value, numbers[i].range);
    return true;
}

static bool check(const fibretry_policy *policy, fibretry_error *error)
{
    if (!fibretry_family_name(policy->family) || (size_t)policy->jitter >= FIBRETRY_JITTER_COUNT ||
        (size_t)policy->budget >= FIBRETRY_BUDGET_COUNT)
        return fibretry_fail(error, "unknown family or rule; start from fibretry_policy_of()");
    if (policy->base_ns < 0 || policy->cap_ns < 0)
        return fibretry_fail(error, "base or cap is negative; give zero or more");
    if (policy->cap_ns < policy->base_ns)
        return fibretry_fail(error, "cap %s is below base %s; raise the cap or lower the base",
                             fibretry_spell_duration(policy->cap_ns).text,
                             fibretry_spell_duration(policy->base_ns).text);
    return check_numbers(policy, error) &&
           (policy->family != FIBRETRY_LIST || check_list(policy, error));
}

fibretry_status fibretry_policy_check(const fibretry_policy *policy, fibretry_error *error)
{
    return check(policy, error) ? FIBRETRY_OK : FIBRETRY_INVALID;
}
