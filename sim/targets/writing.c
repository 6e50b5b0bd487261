#include "sim/targets/writing.h"

#include "common/report/assets.h"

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

/* With all its digits. */
static Label in_digits(double value)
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

static int64_t cap_or_longest_ns(const fibretry_policy *policy)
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

void field_text(Fields *fields, const char *name, const char *text)
{
    g_hash_table_insert(fields, g_strdup(name), g_strdup(text));
}

void field_number(Fields *fields, const char *name, double value)
{
    field_text(fields, name, in_digits(value).text);
}

void field_flag(Fields *fields, const char *name, bool holds)
{
    g_autofree char *question = g_strconcat("IS_", name, NULL);
    field_text(fields, name, holds ? "" : NULL);
    field_text(fields, question, holds ? "true" : "false");
}

void field_time(Fields *fields, const char *name, int64_t ns)
{
    g_autofree char *in_ms = g_strconcat(name, "_MS", NULL);
    const Label seconds = in_seconds(ns);
    const Label milliseconds = in_decimals(ns, FIBRETRY_MILLISECOND, 6);
    field_text(fields, name, ns == FIBRETRY_NEVER ? NULL : seconds.text);
    field_text(fields, in_ms, ns == FIBRETRY_NEVER ? NULL : milliseconds.text);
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

/* Expressions for the `delay` before the retry numbered `retry`, and for its jitter's window. */
static void fill_delay(Fields *fields, const Language *language, const fibretry_policy *policy)
{
    const Symmetric jitter = symmetric_jitter(policy);
    g_autoptr(GString) text = g_string_new("");
    write_nominal(text, language, policy);
    field_text(fields, "NOMINAL", text->str);
    if (policy->jitter == FIBRETRY_JITTER_ONCE) /* 0 for the first retry */
        g_string_printf(text, "%s(retry - 1, 1) * delay", language->min);
    else
        g_string_printf(text, "%.15g * delay", jitter.centre * (1 - jitter.spread));
    field_text(fields, "LOW", text->str);
    if (policy->overshoot || policy->cap_ns == FIBRETRY_NEVER)
        g_string_printf(text, "%.15g * delay", 1 + jitter.spread);
    else
        g_string_printf(text, "%s(%s, %.15g * delay)", language->min,
                        in_seconds(policy->cap_ns).text, 1 + jitter.spread);
    field_text(fields, "HIGH", policy->jitter == FIBRETRY_JITTER_PERCENT ? text->str : "delay");
}

static void fill_policy(Fields *fields, const fibretry_policy *policy, uint64_t retries)
{
    field_number(fields, "RETRIES", (double)retries);
    field_number(fields, "CALLS", (double)retries + 1);
    if (retries == FIBRETRY_UNLIMITED)
        field_text(fields, "RETRIES", NULL);
    field_flag(fields, "DOES_RETRY", retries > 0);
    field_flag(fields, "EXPONENTIAL", policy->family == FIBRETRY_EXPONENTIAL);
    field_flag(fields, "RANDOM", policy->jitter != FIBRETRY_JITTER_NONE);
    field_number(fields, "FACTOR", growth_of(policy));
    field_text(fields, "BASE", in_seconds(policy->base_ns).text);
    field_time(fields, "CAP", policy->cap_ns);
    field_text(fields, "CAP_OR_LONGEST", in_seconds(cap_or_longest_ns(policy)).text);
    field_time(fields, "TIMEOUT", policy->timeout_ns);
    field_time(fields, "MAX_TIME", policy->max_time_ns);
    field_time(fields, "DEADLINE", policy->deadline_ns);
    field_flag(fields, "BREAKER", policy->breaker_percent > 0);
    field_number(fields, "BREAKER_PERCENT", policy->breaker_percent);
    field_number(fields, "BREAKER_WINDOW", (double)policy->breaker_window);
    field_time(fields, "BREAKER_OPEN", policy->breaker_open_ns);
}

static const char *field_of(Fields *fields, const char *name)
{
    g_assert(g_hash_table_contains(fields, name)); /* or the template misspells it */
    return g_hash_table_lookup(fields, name);
}

static bool any_is_set(Fields *fields, const char *condition)
{
    g_auto(GStrv) names = g_strsplit(condition, " || ", 0);
    bool is_set = false;
    for (char **name = names; *name; name++)
        is_set |= field_of(fields, *name) != NULL;
    return is_set;
}

static void expand(GString *out, const Target *target, Fields *fields)
{
    g_auto(GStrv) lines = g_strsplit(asset_text(target->file_name), "\n", 0);
    g_autoptr(GString) kept = g_string_new("");
    unsigned hidden = 0; /* a bit for each open #if, set while its lines are left out */
    for (char **line = lines; line[1]; line++) {
        const char *start = *line + strspn(*line, "/ \t");
        if (g_str_has_prefix(start, "#if "))
            hidden = hidden << 1 | !any_is_set(fields, start + strlen("#if "));
        else if (strcmp(start, "#else") == 0)
            hidden ^= 1;
        else if (strcmp(start, "#endif") == 0)
            hidden >>= 1;
        else if (!hidden)
            g_string_append_printf(kept, "%s\n", *line);
    }
    /* Texts and the names between them come in turn. */
    g_auto(GStrv) parts = g_regex_split_simple("__([A-Z][A-Z_]*?)__", kept->str, 0, 0);
    for (size_t i = 0; parts[i]; i++) {
        const char *text = i % 2 ? field_of(fields, parts[i]) : parts[i];
        g_string_append(out, text ? text : target->no_limit);
    }
}

void write_template(const Target *target, const Export *export, GString *out, GString *remarks)
{
    enum { MOST_COUNTED = INT32_MAX - 1 };
    const fibretry_policy *policy = &export->policy;
    const uint64_t retries =
        target->no_limit ? policy->retries : MIN(policy->retries, MOST_COUNTED);
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    fill_policy(fields, policy, retries);
    field_flag(fields, "SPARES_WRITES", !export->safety.is_idempotent);
    field_flag(fields, "BACKOFF_V5", target == &CENKALTI_V5);
    if (target->language)
        fill_delay(fields, target->language, policy);
    if (target->fill)
        target->fill(fields, export);

    g_autofree char *mark =
        target->comment ? g_strconcat(target->comment, " ", NULL) : g_strdup("");
    g_autoptr(GString) text = g_string_new("");
    if (retries < policy->retries)
        g_string_printf(text, "%sIt must have a number of retries, so %d stands for no limit.\n",
                        mark, MOST_COUNTED);
    if (export->attempt_time > 0 && retries > 0 && policy->timeout_ns == FIBRETRY_NEVER)
        g_string_append_printf(text,
                               "%sIt has no timeout for one attempt of %s, so a call can take "
                               "longer. Set one in a proxy or the server.\n",
                               mark, show_setting(export->attempt_time, ALL_DIGITS).text);
    expand(text, target, fields);
    if (target->comment) {
        g_string_append_printf(out, "%sRetry policy ", mark);
        policy_spell(out, policy);
        g_string_append_printf(out, ", from fibsim.\n%s\n%s", target->comment, text->str);
    } else {
        const char *blank_line = strstr(text->str, "\n\n") + 1;
        g_string_append_len(remarks, text->str, blank_line - text->str);
        g_string_append(out, blank_line + 1);
    }
}
