#include "sim/targets/writing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Label in_decimals(double value, int places)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%.*f", places, value);
    char *end = label.text + strlen(label.text);
    while (end[-1] == '0')
        *--end = '\0';
    if (end[-1] == '.')
        end[-1] = '\0';
    return label;
}

Label in_seconds(double ns)
{
    return in_decimals(ns / NS_PER_SECOND, 9);
}

Label in_milliseconds(double ns)
{
    return in_decimals(ns / 1e6, 6);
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

double cap_or_longest_ns(const fibretry_policy *policy, double most_ns)
{
    return policy->cap_ns != FIBRETRY_NEVER
               ? (double)policy->cap_ns
               : fmin((double)fibretry_nominal_delay(policy, policy->retries), most_ns);
}

uint64_t distinct_delays(const fibretry_policy *policy)
{
    fibretry_policy plain = *policy;
    plain.jitter = FIBRETRY_JITTER_NONE;
    const uint64_t steady = fibretry_steady_retry(&plain);
    return policy->retries > 0 && policy->retries < steady ? policy->retries : steady;
}

uint64_t counted_retries(const fibretry_policy *policy, GString *remarks)
{
    enum { MOST = INT32_MAX - 1 };
    if (policy->retries <= MOST)
        return policy->retries;
    g_string_append_printf(remarks,
                           "It must have a number of retries, so %d stands for no limit.\n", MOST);
    return MOST;
}

void write_heading(GString *out, const char *marker, const Export *export)
{
    g_string_append_printf(out, "%s Retry policy ", marker);
    policy_spell(out, &export->policy);
    g_string_append(out, ", from fibsim.\n");
}

void remark_on_timeout(GString *remarks, const Export *export, const char *where)
{
    if (export->attempt_time > 0)
        g_string_append_printf(
            remarks,
            "It has no timeout for one attempt. Set %s %s, or the whole call can take longer.\n",
            show_setting(export->attempt_time, ALL_DIGITS).text, where);
}
