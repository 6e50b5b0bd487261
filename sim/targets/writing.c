#include "sim/targets/writing.h"

#include "common/report/assets.h"

#include <inttypes.h>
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

/* For the templates that work out the delays themselves. */
static void fill_delays(Fields *fields, const fibretry_policy *policy)
{
    const bool is_listed = policy->family == FIBRETRY_FIBONACCI || policy->family == FIBRETRY_LIST;
    const uint64_t last = distinct_delays(policy); /* clients also ask for the one after it */
    g_autoptr(GString) delays = g_string_new("");
    for (uint64_t retry = 1; is_listed && retry <= last; retry++)
        g_string_append_printf(delays, "%s%s", retry > 1 ? ", " : "",
                               in_seconds(fibretry_nominal_delay(policy, retry)).text);
    field_flag(fields, "FIXED", policy->family == FIBRETRY_FIXED);
    field_flag(fields, "LINEAR", policy->family == FIBRETRY_LINEAR);
    field_flag(fields, "LISTED", is_listed);
    field_text(fields, "DELAYS", delays->str);
    field_number(fields, "LAST", (double)last);

    const bool is_percent = policy->jitter == FIBRETRY_JITTER_PERCENT;
    const double percent = is_percent ? policy->jitter_percent : 0;
    const double below = policy->jitter == FIBRETRY_JITTER_FULL    ? 100
                         : policy->jitter == FIBRETRY_JITTER_EQUAL ? 50
                                                                   : percent;
    field_number(fields, "LOW", (100 - below) / 100);
    field_number(fields, "HIGH", (100 + percent) / 100);
    field_flag(fields, "JITTERS_ONCE", policy->jitter == FIBRETRY_JITTER_ONCE);
    field_flag(fields, "CAPS_JITTER",
               is_percent && !policy->overshoot && policy->cap_ns != FIBRETRY_NEVER);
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
    fill_delays(fields, policy);
    field_flag(fields, "SPARES_WRITES", !export->safety.is_idempotent);
    field_flag(fields, "BACKOFF_V5", target == &CENKALTI_V5);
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
