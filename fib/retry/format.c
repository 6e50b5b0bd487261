/* From a policy to its spec. */
#include "policy.h"
#include "scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *buffer;
    size_t size, length;
    bool has_keys;
} Writer;

/* printf's digits, with a point in place of whatever mark the locale has. */
static fibretry_word spell_with_digits(double value, int digits)
{
    char local[64];
    snprintf(local, sizeof local, "%.*g", digits, value);
    fibretry_word word = {""};
    size_t length = 0;
    for (const char *c = local; *c; c++) {
        if (strchr("0123456789e+-", *c))
            word.text[length++] = *c;
        else if (length > 0 && word.text[length - 1] != '.')
            word.text[length++] = '.';
    }
    return word;
}

static fibretry_word spell_real(double value)
{
    for (int digits = 15;; digits++) {
        const fibretry_word word = spell_with_digits(value + 0.0, digits); /* never "-0" */
        double read_back = 0;
        fibretry_read_real(word.text, strlen(word.text), &read_back);
        if (read_back == value || digits == 17)
            return word;
    }
}

static fibretry_word spell_count(uint64_t count)
{
    fibretry_word word;
    snprintf(word.text, sizeof word.text, "%" PRIu64, count);
    return word;
}

static void put(Writer *out, const char *text)
{
    for (; *text; text++, out->length++)
        if (out->length + 1 < out->size)
            out->buffer[out->length] = *text;
}

static void put_key(Writer *out, const char *key, const char *value)
{
    put(out, out->has_keys ? "," : ":");
    put(out, key);
    put(out, "=");
    put(out, value);
    out->has_keys = true;
}

static void put_growth(Writer *out, const fibretry_policy *policy)
{
    const fibretry_policy usual = fibretry_policy_of(policy->family);
    if (policy->family == FIBRETRY_LIST) {
        put_key(out, "delays", "");
        for (size_t i = 0; i < policy->delay_count; i++) {
            put(out, i > 0 ? "/" : "");
            put(out, fibretry_spell_duration(policy->delays_ns[i]).text);
        }
    } else if (policy->base_ns != usual.base_ns) {
        put_key(out, "base", fibretry_spell_duration(policy->base_ns).text);
    }
    if (policy->family == FIBRETRY_EXPONENTIAL && policy->factor != usual.factor)
        put_key(out, "factor", spell_real(policy->factor).text);
    if (policy->family == FIBRETRY_FIBONACCI && policy->start != usual.start)
        put_key(out, "start", spell_count(policy->start).text);
    if (policy->cap_ns != fibretry_default_cap(policy))
        put_key(out, "cap",
                policy->cap_ns == FIBRETRY_NEVER ? "none"
                                                 : fibretry_spell_duration(policy->cap_ns).text);
}

static void put_duration(Writer *out, const char *key, int64_t ns, int64_t usual_ns)
{
    if (ns != usual_ns)
        put_key(out, key, fibretry_spell_duration(ns).text);
}

static void put_percent(Writer *out, const char *key, double percent)
{
    put_key(out, key, spell_real(percent).text);
    put(out, "%");
}

static void put_shared(Writer *out, const fibretry_policy *policy)
{
    const fibretry_policy usual = fibretry_policy_of(policy->family);
    if (policy->budget == FIBRETRY_BUDGET_PERCENT)
        put_percent(out, "budget", policy->budget_percent);
    else if (policy->budget != FIBRETRY_BUDGET_NONE)
        put_key(out, "budget", fibretry_budget_name(policy->budget));
    if (policy->budget != FIBRETRY_BUDGET_NONE &&
        policy->burst != fibretry_default_burst(policy->budget))
        put_key(out, "burst", spell_real(policy->burst).text);
    if (policy->budget == FIBRETRY_BUDGET_GRPC && policy->token_ratio != usual.token_ratio)
        put_key(out, "token-ratio", spell_real(policy->token_ratio).text);
    if (policy->breaker_percent == 0)
        return;
    put_percent(out, "breaker", policy->breaker_percent);
    if (policy->breaker_window != usual.breaker_window)
        put_key(out, "breaker-window", spell_count(policy->breaker_window).text);
    put_duration(out, "breaker-open", policy->breaker_open_ns, usual.breaker_open_ns);
}

size_t fibretry_policy_format(const fibretry_policy *policy, char *buffer, size_t size)
{
    Writer out = {.buffer = buffer, .size = size};
    put(&out, fibretry_family_name(policy->family));
    put_growth(&out, policy);
    if (policy->jitter == FIBRETRY_JITTER_PERCENT)
        put_percent(&out, "jitter", policy->jitter_percent);
    else if (policy->jitter != FIBRETRY_JITTER_NONE)
        put_key(&out, "jitter", fibretry_jitter_name(policy->jitter));
    if (policy->overshoot)
        put_key(&out, "overshoot", "yes");
    if (policy->retries != FIBRETRY_UNLIMITED)
        put_key(&out, "retries", spell_count(policy->retries).text);
    put_duration(&out, "deadline", policy->deadline_ns, FIBRETRY_NEVER);
    put_duration(&out, "timeout", policy->timeout_ns, FIBRETRY_NEVER);
    put_duration(&out, "max-time", policy->max_time_ns, FIBRETRY_NEVER);
    put_shared(&out, policy);
    if (size > 0)
        buffer[out.length < size ? out.length : size - 1] = '\0';
    return out.length;
}
