/* From a policy to its spec. */
#include "policy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *buffer;
    size_t size, length;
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

/* A kind that is named "%" is written as its share. */
static fibretry_word spell_choice(const char *name, double percent)
{
    fibretry_word word;
    snprintf(word.text, sizeof word.text, "%.24s%s", *name == '%' ? spell_real(percent).text : "",
             name);
    return word;
}

/* Empty for a list's delays, which fit no word. */
static fibretry_word spell_value(const fibretry_key *key, const fibretry_policy *policy)
{
    const void *field = (const char *)policy + key->offset;
    fibretry_word word = {""};
    if (key->kind == TIME_LIMIT && *(const int64_t *)field == FIBRETRY_NEVER)
        return (fibretry_word){"none"};
    if (key->kind == DURATION || key->kind == TIME_LIMIT)
        return fibretry_spell_duration(*(const int64_t *)field);
    if (key->kind == REAL)
        return spell_real(*(const double *)field);
    if (key->kind == YES_OR_NO)
        return spell_choice(*(const bool *)field ? "yes" : "no", 0);
    if (key->kind == JITTER)
        return spell_choice(fibretry_jitter_names[policy->jitter], policy->jitter_percent);
    if (key->kind == BUDGET)
        return spell_choice(fibretry_budget_names[policy->budget], policy->budget_percent);
    if (key->kind == BREAKER)
        return spell_choice("%", policy->breaker_percent);
    if (key->kind != DELAYS)
        snprintf(word.text, sizeof word.text, "%" PRIu64, *(const uint64_t *)field);
    return word;
}

size_t fibretry_policy_format(const fibretry_policy *policy, char *buffer, size_t size)
{
    fibretry_policy usual = fibretry_policy_of(policy->family);
    usual.cap_ns = fibretry_default_cap(policy);
    usual.burst = fibretry_default_burst(policy->budget);
    Writer out = {.buffer = buffer, .size = size};
    put(&out, fibretry_family_name(policy->family));
    const size_t name_length = out.length;
    for (const fibretry_key *key = fibretry_keys; key < fibretry_keys + FIBRETRY_KEY_COUNT; key++) {
        const fibretry_word value = spell_value(key, policy);
        if (!fibretry_key_applies(key, policy) ||
            (key->kind != DELAYS && strcmp(value.text, spell_value(key, &usual).text) == 0))
            continue;
        put(&out, out.length > name_length ? "," : ":");
        put(&out, key->name);
        put(&out, "=");
        put(&out, value.text);
        for (size_t i = 0; key->kind == DELAYS && i < policy->delay_count; i++) {
            put(&out, i > 0 ? "/" : "");
            put(&out, fibretry_spell_duration(policy->delays_ns[i]).text);
        }
    }
    if (size > 0)
        buffer[out.length < size ? out.length : size - 1] = '\0';
    return out.length;
}
