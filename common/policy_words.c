/*
 * A policy in words: how its delays grow, then each setting that is not the default, as in
 * "×2 from 1 s, up to 1 min, full jitter". A preset has its name, then what was overridden.
 */
#include "common/policy.h"

#include "common/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 4, LONGEST_PRESET = 64 };

static Label show_ns(int64_t ns, int digits)
{
    return show_setting((double)ns / NS_PER_SECOND, digits);
}

static void add_list(Text *out, const fibretry_policy *rule, int digits)
{
    const size_t count = rule->delay_count;
    if (count > MOST_LISTED && digits == FEW_DIGITS) {
        text_format(out, "%zu waits from %s to %s", count, show_ns(rule->base_ns, digits).text,
                    show_ns(rule->delays_ns[count - 1], digits).text);
        return;
    }
    text_add(out, "waits of ");
    for (size_t i = 0; i < count; i++) {
        text_add_separator(out, i, count, " then ");
        text_add(out, show_ns(rule->delays_ns[i], digits).text);
    }
}

static void add_growth(Text *out, const fibretry_policy *rule, int digits)
{
    const Label base = show_ns(rule->base_ns, digits);
    if (rule->jitter == FIBRETRY_JITTER_DECORRELATED)
        text_format(out, "decorrelated from %s", base.text);
    else if (rule->family == FIBRETRY_LIST)
        add_list(out, rule, digits);
    else if (rule->base_ns == 0)
        text_add(out, "no wait");
    else if (rule->family == FIBRETRY_FIXED)
        text_format(out, "every %s", base.text);
    else if (rule->family == FIBRETRY_LINEAR)
        text_format(out, "linear from %s", base.text);
    else if (rule->family == FIBRETRY_EXPONENTIAL)
        text_format(out, "×%.*g from %s", digits + 1, rule->factor, base.text);
    else if (rule->start == 1)
        text_format(out, "Fibonacci from %s", base.text);
    else
        text_format(out, "Fibonacci from F(%" PRIu64 ") × %s", rule->start, base.text);
}

static void add_jitter(Text *out, const fibretry_policy *rule, int digits)
{
    static const char *const kinds[] = {[FIBRETRY_JITTER_NONE] = "no",
                                        [FIBRETRY_JITTER_FULL] = "full",
                                        [FIBRETRY_JITTER_EQUAL] = "equal",
                                        [FIBRETRY_JITTER_ONCE] = "first-retry"};
    if (rule->jitter == FIBRETRY_JITTER_PERCENT)
        text_format(out, ", ±%.*g%% jitter%s", digits, rule->jitter_percent,
                    rule->overshoot ? " past the cap" : "");
    else if (rule->jitter != FIBRETRY_JITTER_DECORRELATED)
        text_format(out, ", %s jitter", kinds[rule->jitter]);
}

static void add_limit(Text *out, int64_t ns, const char *before, const char *lifted, int digits)
{
    if (ns == FIBRETRY_NEVER)
        text_format(out, ", %s", lifted);
    else
        text_format(out, ", %s %s", before, show_ns(ns, digits).text);
}

static void add_changes(Text *out, const fibretry_policy *rule, const fibretry_policy *usual,
                        int digits)
{
    if (rule->cap_ns != usual->cap_ns)
        add_limit(out, rule->cap_ns, "up to", "no cap", digits);
    if (rule->jitter != usual->jitter ||
        (rule->jitter == FIBRETRY_JITTER_PERCENT &&
         (rule->jitter_percent != usual->jitter_percent || rule->overshoot != usual->overshoot)))
        add_jitter(out, rule, digits);
    if (rule->retries != usual->retries && rule->retries == FIBRETRY_UNLIMITED)
        text_add(out, ", no retry limit");
    else if (rule->retries != usual->retries)
        text_format(out, ", %" PRIu64 " %s", rule->retries,
                    rule->retries == 1 ? "retry" : "retries");
    if (rule->deadline_ns != usual->deadline_ns)
        add_limit(out, rule->deadline_ns, "for", "no deadline", digits);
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

static void add_growth_if_changed(Text *out, const fibretry_policy *rule,
                                  const fibretry_policy *usual, int digits)
{
    Text own = {0};
    Text usual_words = {0};
    add_growth(&own, rule, digits);
    add_growth(&usual_words, usual, digits);
    if (strcmp(text_string(&own), text_string(&usual_words)) != 0)
        text_format(out, ", %s", text_string(&own));
    text_free(&own);
    text_free(&usual_words);
}

void policy_describe(Policy *policy, int digits)
{
    const fibretry_policy *rule = &policy->rule;
    const char *preset = preset_of(policy->spec);
    fibretry_policy usual = fibretry_policy_of(rule->family);
    int64_t delays[LONGEST_PRESET];
    Text words = {0};
    policy->is_verbatim = preset && fibretry_policy_parse(&usual, preset, delays, LONGEST_PRESET,
                                                          NULL) == FIBRETRY_OK;
    if (policy->is_verbatim) {
        /* The bare name would read as if gRPC retried calls for ever. */
        text_add(&words, strcmp(preset, "grpc") == 0 ? "grpc (reconnect backoff)" : preset);
        add_growth_if_changed(&words, rule, &usual, digits);
    } else {
        add_growth(&words, rule, digits);
        if (usual.cap_ns < rule->base_ns) /* the default cap is never below the base */
            usual.cap_ns = rule->base_ns;
    }
    add_changes(&words, rule, &usual, digits);
    snprintf(policy->label, sizeof policy->label, "%s", text_string(&words));
    text_free(&words);
}
