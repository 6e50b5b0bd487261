#include "sim/targets/writing.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Exactly, which a double is not beyond 104 days. The unit has `places` zeros. */
static Label in_decimals(int64_t ns, int64_t unit_ns, int places)
{
    Label label;
    char *end = label.text + snprintf(label.text, sizeof label.text, "%" PRId64 ".%0*" PRId64,
                                      ns / unit_ns, places, ns % unit_ns);
    while (end[-1] == '0')
        *--end = '\0';
    if (end[-1] == '.')
        end[-1] = '\0';
    return label;
}

Label in_seconds(int64_t ns)
{
    return in_decimals(ns, FIBRETRY_SECOND, 9);
}

Label in_milliseconds(int64_t ns)
{
    return in_decimals(ns, FIBRETRY_MILLISECOND, 6);
}

Label in_digits(double value)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%.15g", value);
    if (strtod(label.text, NULL) != value)
        snprintf(label.text, sizeof label.text, "%.17g", value);
    return label;
}

double growth_of(const fibretry_policy *policy)
{
    return policy->family == FIBRETRY_EXPONENTIAL ? policy->factor : 1;
}

Symmetric symmetric_jitter(const fibretry_policy *policy)
{
    if (policy->jitter == FIBRETRY_JITTER_FULL)
        return (Symmetric){0.5, 1};
    if (policy->jitter == FIBRETRY_JITTER_EQUAL)
        return (Symmetric){0.75, 1.0 / 3};
    return (Symmetric){1, policy->jitter == FIBRETRY_JITTER_PERCENT ? policy->jitter_percent / 100
                                                                    : 0};
}

int64_t cap_or_longest_ns(const fibretry_policy *policy)
{
    const int64_t most_ns = 9000000000 * FIBRETRY_SECOND; /* Envoy rejects 292 years */
    const int64_t longest_ns = fibretry_nominal_delay(policy, policy->retries);
    return policy->cap_ns != FIBRETRY_NEVER ? policy->cap_ns
                                            : MAX(MIN(longest_ns, most_ns), policy->base_ns);
}

uint64_t distinct_delays(const fibretry_policy *policy)
{
    fibretry_policy plain = *policy;
    plain.jitter = FIBRETRY_JITTER_NONE;
    const uint64_t steady = fibretry_steady_retry(&plain);
    return policy->retries > 0 && policy->retries < steady ? policy->retries : steady;
}

uint64_t counted_retries(const fibretry_policy *policy, GString *cautions)
{
    enum { MOST = INT32_MAX - 1 };
    if (policy->retries <= MOST)
        return policy->retries;
    g_string_append_printf(cautions,
                           "It must have a number of retries, so %d stands for no limit.\n", MOST);
    return MOST;
}

Label limit_in_seconds(int64_t ns, const char *none)
{
    Label label = in_seconds(ns);
    if (ns == FIBRETRY_NEVER)
        g_strlcpy(label.text, none, sizeof label.text);
    return label;
}

void write_limit(GString *out, const char *before, int64_t ns, const char *after)
{
    if (ns != FIBRETRY_NEVER)
        g_string_append_printf(out, "%s%s%s\n", before, in_seconds(ns).text, after);
}

static void write_nominal(GString *out, const Language *language, const fibretry_policy *policy)
{
    const Label base = in_seconds(policy->base_ns);
    const uint64_t count = distinct_delays(policy);
    const bool is_capped = policy->cap_ns != FIBRETRY_NEVER;
    /* Clients also ask for the delay after the last retry, which must not run off a list. */
    const bool is_bounded = policy->family == FIBRETRY_EXPONENTIAL && count == policy->retries;
    g_autofree char *retry = is_bounded
                                 ? g_strdup("retry")
                                 : g_strdup_printf("%s(retry, %" PRIu64 ")", language->min, count);
    if (policy->family == FIBRETRY_FIXED) {
        g_string_append(out, base.text);
    } else if (policy->family == FIBRETRY_LINEAR || policy->family == FIBRETRY_EXPONENTIAL) {
        if (is_capped)
            g_string_append_printf(out, "%s(%s, ", language->min, in_seconds(policy->cap_ns).text);
        if (policy->family == FIBRETRY_LINEAR)
            g_string_append_printf(out, "%s * retry", base.text);
        else
            g_string_append_printf(out, "%s * %s(%s, %s - 1)", base.text, language->pow,
                                   in_digits(policy->factor).text, retry);
        g_string_append(out, is_capped ? ")" : "");
    } else {
        g_string_append(out, language->list);
        for (uint64_t k = 1; k <= count; k++)
            g_string_append_printf(out, "%s%s", k > 1 ? ", " : "",
                                   in_seconds(fibretry_nominal_delay(policy, k)).text);
        g_string_append_printf(out, "%s(%s) - 1]", language->list_end, retry);
    }
}

static void declare(GString *out, const Language *language, const char *name)
{
    g_string_append_printf(out, "%s%s%s%s", language->indent, language->declare, name,
                           language->assign);
}

void write_delay(GString *out, const Language *language, const fibretry_policy *policy)
{
    const Symmetric jitter = symmetric_jitter(policy);
    declare(out, language, "delay");
    write_nominal(out, language, policy);
    g_string_append_printf(out, "%s\n", language->end);
    if (policy->jitter == FIBRETRY_JITTER_NONE) {
        g_string_append_printf(out, "%sreturn delay%s\n", language->indent, language->end);
        return;
    }
    declare(out, language, "low");
    if (policy->jitter == FIBRETRY_JITTER_ONCE)
        g_string_append_printf(out, "%s(retry - 1, 1)", language->min); /* 0 for the first retry */
    else
        g_string_append_printf(out, "%.15g", jitter.centre * (1 - jitter.spread));
    g_string_append_printf(out, " * delay%s\n", language->end);
    declare(out, language, "high");
    if (policy->jitter != FIBRETRY_JITTER_PERCENT)
        g_string_append(out, "delay");
    else if (policy->overshoot || policy->cap_ns == FIBRETRY_NEVER)
        g_string_append_printf(out, "%.15g * delay", 1 + jitter.spread);
    else
        g_string_append_printf(out, "%s(%s, %.15g * delay)", language->min,
                               in_seconds(policy->cap_ns).text, 1 + jitter.spread);
    g_string_append_printf(out, "%s\n%sreturn low + (high - low) * %s%s\n", language->end,
                           language->indent, language->random, language->end);
}
