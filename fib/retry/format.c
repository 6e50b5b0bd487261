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

/* These three leave out a value that is the default. */
static void put_duration(Writer *out, const char *key, int64_t ns, int64_t usual_ns)
{
    if (ns != usual_ns)
        put_key(out, key, fibretry_spell_duration(ns).text);
}

static void put_real(Writer *out, const char *key, double value, double usual)
{
    if (value != usual)
        put_key(out, key, spell_real(value).text);
}

static void put_count(Writer *out, const char *key, uint64_t count, uint64_t usual)
{
    fibretry_word word;
    snprintf(word.text, sizeof word.text, "%" PRIu64, count);
    if (count != usual)
        put_key(out, key, word.text);
}

static void put_choice(Writer *out, const char *key, const char *name, double percent)
{
    put_key(out, key, strcmp(name, "%") == 0 ? spell_real(percent).text : "");
    put(out, name);
}

static void put_delays(Writer *out, const fibretry_policy *policy, const fibretry_policy *usual)
{
    if (policy->family == FIBRETRY_LIST) {
        put_key(out, "delays", "");
        for (size_t i = 0; i < policy->delay_count; i++) {
            put(out, i > 0 ? "/" : "");
            put(out, fibretry_spell_duration(policy->delays_ns[i]).text);
        }
    } else {
        put_duration(out, "base", policy->base_ns, usual->base_ns);
    }
    if (policy->family == FIBRETRY_EXPONENTIAL)
        put_real(out, "factor", policy->factor, usual->factor);
    if (policy->family == FIBRETRY_FIBONACCI)
        put_count(out, "start", policy->start, usual->start);
    if (policy->cap_ns != fibretry_default_cap(policy))
        put_key(out, "cap",
                policy->cap_ns == FIBRETRY_NEVER ? "none"
                                                 : fibretry_spell_duration(policy->cap_ns).text);
    if (policy->jitter != FIBRETRY_JITTER_NONE)
        put_choice(out, "jitter", fibretry_jitter_name(policy->jitter), policy->jitter_percent);
    if (policy->overshoot)
        put_key(out, "overshoot", "yes");
}

static void put_limits(Writer *out, const fibretry_policy *policy, const fibretry_policy *usual)
{
    put_count(out, "retries", policy->retries, usual->retries);
    put_duration(out, "deadline", policy->deadline_ns, usual->deadline_ns);
    put_duration(out, "timeout", policy->timeout_ns, usual->timeout_ns);
    put_duration(out, "max-time", policy->max_time_ns, usual->max_time_ns);
    if (policy->budget != FIBRETRY_BUDGET_NONE) {
        put_choice(out, "budget", fibretry_budget_name(policy->budget), policy->budget_percent);
        put_real(out, "burst", policy->burst, fibretry_default_burst(policy->budget));
    }
    if (policy->budget == FIBRETRY_BUDGET_GRPC)
        put_real(out, "token-ratio", policy->token_ratio, usual->token_ratio);
    if (policy->breaker_percent > 0) {
        put_choice(out, "breaker", "%", policy->breaker_percent);
        put_count(out, "breaker-window", policy->breaker_window, usual->breaker_window);
        put_duration(out, "breaker-open", policy->breaker_open_ns, usual->breaker_open_ns);
    }
}

size_t fibretry_policy_format(const fibretry_policy *policy, char *buffer, size_t size)
{
    const fibretry_policy usual = fibretry_policy_of(policy->family);
    Writer out = {.buffer = buffer, .size = size};
    put(&out, fibretry_family_name(policy->family));
    put_delays(&out, policy, &usual);
    put_limits(&out, policy, &usual);
    if (size > 0)
        buffer[out.length < size ? out.length : size - 1] = '\0';
    return out.length;
}
