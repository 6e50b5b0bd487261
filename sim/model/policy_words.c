/*
 * A policy in words: how its delays grow, then each setting that is not the default, as in
 * "×2 from 1 s, up to 1 min, full jitter". The default cap is named too if a delay reaches it. A
 * preset has its name, then what was overridden.
 */
#include "sim/model/policy.h"

#include "common/units.h"
#include "sim/model/walk.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 4, AWS_BURST = 500 };

static Label show_ns(int64_t ns)
{
    return show_setting((double)ns / NS_PER_SECOND, FEW_DIGITS);
}

static void add_list(GString *out, const fibretry_policy *rule)
{
    const size_t count = rule->delay_count;
    if (count > MOST_LISTED) {
        g_string_append_printf(out, "%zu waits from %s to %s", count, show_ns(rule->base_ns).text,
                               show_ns(rule->delays_ns[count - 1]).text);
        return;
    }
    g_string_append(out, "waits of ");
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, list_separator(i, count, " then "));
        g_string_append(out, show_ns(rule->delays_ns[i]).text);
    }
}

static void add_growth(GString *out, const fibretry_policy *rule)
{
    const Label base = show_ns(rule->base_ns);
    if (rule->jitter == FIBRETRY_JITTER_DECORRELATED)
        g_string_append_printf(out, "decorrelated from %s", base.text);
    else if (rule->family == FIBRETRY_LIST)
        add_list(out, rule);
    else if (rule->base_ns == 0)
        g_string_append(out, "no wait");
    else if (rule->family == FIBRETRY_FIXED)
        g_string_append_printf(out, "every %s", base.text);
    else if (rule->family == FIBRETRY_LINEAR)
        g_string_append_printf(out, "linear from %s", base.text);
    else if (rule->family == FIBRETRY_EXPONENTIAL)
        g_string_append_printf(out, "×%.4g from %s", rule->factor, base.text);
    else if (rule->start == 1)
        g_string_append_printf(out, "Fibonacci from %s", base.text);
    else
        g_string_append_printf(out, "Fibonacci from F(%" PRIu64 ") × %s", rule->start, base.text);
}

static void add_jitter(GString *out, const fibretry_policy *rule)
{
    static const char *const kinds[] = {[FIBRETRY_JITTER_NONE] = "no",
                                        [FIBRETRY_JITTER_FULL] = "full",
                                        [FIBRETRY_JITTER_EQUAL] = "equal",
                                        [FIBRETRY_JITTER_ONCE] = "first-retry"};
    if (rule->jitter == FIBRETRY_JITTER_PERCENT)
        g_string_append_printf(out, ", ±%.3g%% jitter%s", rule->jitter_percent,
                               rule->overshoot ? " past the cap" : "");
    else if (rule->jitter != FIBRETRY_JITTER_DECORRELATED)
        g_string_append_printf(out, ", %s jitter", kinds[rule->jitter]);
}

static void add_limit(GString *out, int64_t ns, const char *before, const char *lifted)
{
    if (ns == FIBRETRY_NEVER)
        g_string_append_printf(out, ", %s", lifted);
    else
        g_string_append_printf(out, ", %s %s", before, show_ns(ns).text);
}

/* No preset has a budget or a breaker. Their finer keys are named where they are not the usual. */
static void add_shared(GString *out, const fibretry_policy *rule, const fibretry_policy *usual)
{
    static const char *const owners[] = {[FIBRETRY_BUDGET_GRPC] = "gRPC",
                                         [FIBRETRY_BUDGET_AWS] = "AWS",
                                         [FIBRETRY_BUDGET_AWS_2026] = "AWS 2026"};
    if (rule->budget == FIBRETRY_BUDGET_PERCENT)
        g_string_append_printf(out, ", %.4g%% budget", rule->budget_percent);
    else if (rule->budget != FIBRETRY_BUDGET_NONE)
        g_string_append_printf(out, ", %s budget", owners[rule->budget]);
    if (rule->burst != (rule->budget >= FIBRETRY_BUDGET_AWS ? AWS_BURST : usual->burst))
        g_string_append_printf(out, " of %g tokens", rule->burst);
    if (rule->token_ratio != usual->token_ratio)
        g_string_append_printf(out, " at ratio %g", rule->token_ratio);
    if (rule->breaker_percent > 0)
        g_string_append_printf(out, ", breaker at %.3g%%", rule->breaker_percent);
    if (rule->breaker_window != usual->breaker_window)
        g_string_append_printf(out, " of %" PRIu64, rule->breaker_window);
    if (rule->breaker_open_ns != usual->breaker_open_ns)
        g_string_append_printf(out, " for %s", show_ns(rule->breaker_open_ns).text);
}

static void add_changes(GString *out, const fibretry_policy *rule, const fibretry_policy *usual)
{
    if (rule->cap_ns != usual->cap_ns)
        add_limit(out, rule->cap_ns, "up to", "no cap");
    if (rule->jitter != usual->jitter ||
        (rule->jitter == FIBRETRY_JITTER_PERCENT &&
         (rule->jitter_percent != usual->jitter_percent || rule->overshoot != usual->overshoot)))
        add_jitter(out, rule);
    if (rule->retries != usual->retries && rule->retries == FIBRETRY_UNLIMITED)
        g_string_append(out, ", no retry limit");
    else if (rule->retries != usual->retries)
        g_string_append_printf(out, ", %" PRIu64 " %s", rule->retries,
                               rule->retries == 1 ? "retry" : "retries");
    if (rule->deadline_ns != usual->deadline_ns)
        add_limit(out, rule->deadline_ns, "for", "no deadline");
    if (rule->timeout_ns != FIBRETRY_NEVER)
        g_string_append_printf(out, ", %s timeout", show_ns(rule->timeout_ns).text);
    if (rule->max_time_ns != FIBRETRY_NEVER)
        g_string_append_printf(out, ", %s in all", show_ns(rule->max_time_ns).text);
    add_shared(out, rule, usual);
}

static const char *preset_of(const char *spec)
{
    const size_t length = strcspn(spec, ": \t");
    for (size_t i = 0; fibretry_preset_at(i); i++) {
        const char *name = fibretry_preset_at(i)->name;
        if (strlen(name) == length && strncasecmp(name, spec, length) == 0)
            return name;
    }
    return NULL;
}

static void add_growth_if_changed(GString *out, const fibretry_policy *rule,
                                  const fibretry_policy *usual)
{
    g_autoptr(GString) own = g_string_new("");
    g_autoptr(GString) usual_words = g_string_new("");
    add_growth(own, rule);
    add_growth(usual_words, usual);
    if (strcmp(own->str, usual_words->str) != 0)
        g_string_append_printf(out, ", %s", own->str);
}

/* Whether the cap shortens any delay that the policy can come to. */
static bool reaches_cap(const fibretry_policy *rule)
{
    fibretry_policy uncapped = *rule;
    uncapped.cap_ns = FIBRETRY_NEVER;
    const uint64_t last = (uint64_t)fmin(walk_most_retries(rule, FAILS_AT_ONCE), 0x1p63);
    return last > 0 && fibretry_delay_window(&uncapped, last).high_ns >
                           fibretry_delay_window(rule, last).high_ns;
}

void policy_describe(Policy *policy)
{
    const fibretry_policy *rule = &policy->rule;
    const char *preset = preset_of(policy->spec);
    fibretry_policy usual = fibretry_policy_of(rule->family);
    g_autoptr(GString) words = g_string_new("");
    if (preset && fibretry_policy_parse(&usual, preset, NULL, 0, NULL) == FIBRETRY_OK) {
        /* The bare name would read as if gRPC retried calls for ever. */
        g_string_append(words, strcmp(preset, "grpc") == 0 ? "grpc (reconnect backoff)" : preset);
        add_growth_if_changed(words, rule, &usual);
    } else {
        add_growth(words, rule);
        if (rule->jitter == FIBRETRY_JITTER_DECORRELATED) /* it grows in any family */
            usual.cap_ns = fibretry_policy_of(FIBRETRY_EXPONENTIAL).cap_ns;
        /* The default cap is never below the base. */
        usual.cap_ns = reaches_cap(rule) ? FIBRETRY_NEVER : MAX(usual.cap_ns, rule->base_ns);
    }
    add_changes(words, rule, &usual);
    snprintf(policy->label, sizeof policy->label, "%s", words->str);
}
