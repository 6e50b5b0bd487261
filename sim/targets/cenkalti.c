/* cenkalti/backoff 4, for Go. Its jitter is symmetric, so full and equal jitter move base and cap.
 */
#include "sim/targets/writing.h"

#include <inttypes.h>
#include <math.h>

static void write_duration(GString *out, const char *field, double ns)
{
    static const struct {
        const char *name;
        int64_t ns;
    } units[] = {
        {"Second", 1000000000}, {"Millisecond", 1000000}, {"Microsecond", 1000}, {"Nanosecond", 1}};
    const int64_t whole = llround(fmin(ns, 0x1p61)); /* twice this still fits a time.Duration */
    size_t u = 0;
    while (whole % units[u].ns != 0)
        u++;
    g_string_append_printf(out, "\tb.%s = %" PRId64 " * time.%s\n", field, whole / units[u].ns,
                           units[u].name);
}

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    const Symmetric jitter = symmetric_jitter(policy);
    const bool has_deadline = policy->deadline_ns != FIBRETRY_NEVER;
    write_heading(out, "//", export);
    g_string_append(
        out,
        "package retrypolicy\n\nimport (\n\t\"time\"\n\n\t\"github.com/cenkalti/backoff/v4\"\n)\n\n"
        "// NewBackOff returns a fresh policy, for one call to backoff.Retry.\nfunc NewBackOff() "
        "backoff.BackOff {\n\tb := backoff.NewExponentialBackOff()\n");
    write_duration(out, "InitialInterval", jitter.centre * (double)policy->base_ns);
    g_string_append_printf(out, "\tb.Multiplier = %s\n", in_digits(growth_of(policy)).text);
    write_duration(out, "MaxInterval", jitter.centre * cap_or_longest_ns(policy, 2e18));
    g_string_append_printf(out, "\tb.RandomizationFactor = %s\n",
                           policy->jitter == FIBRETRY_JITTER_EQUAL ? "1.0 / 3"
                                                                   : in_digits(jitter.spread).text);
    if (has_deadline)
        write_duration(out, "MaxElapsedTime",
                       fmax((double)policy->deadline_ns + export->attempt_time * NS_PER_SECOND, 1));
    else
        g_string_append(out, "\tb.MaxElapsedTime = 0 // or it stops after 15 minutes\n");
    if (policy->retries == FIBRETRY_UNLIMITED)
        g_string_append(out, "\tb.Reset()\n\treturn b\n}\n");
    else
        g_string_append_printf(out,
                               "\tb.Reset()\n\treturn backoff.WithMaxRetries(b, %" PRIu64 ")\n}\n",
                               policy->retries);
    g_string_append(
        remarks,
        "Rename the package, and wrap errors that are not worth retrying in backoff.Permanent.\n");
    if (has_deadline)
        g_string_append_printf(remarks,
                               "Its clock starts with the first attempt, not at its failure, so "
                               "MaxElapsedTime is the deadline plus --attempt-time (%s).\n",
                               show_setting(export->attempt_time, ALL_DIGITS).text);
    remark_on_timeout(remarks, export, "with context.WithTimeout inside the operation");
}

const Target CENKALTI = {
    .name = "cenkalti",
    .checked = CHECKED_BY_RUNNING("cenkalti/backoff 4.1"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_NONE) | BIT(FIBRETRY_JITTER_FULL) | BIT(FIBRETRY_JITTER_EQUAL) |
               BIT(FIBRETRY_JITTER_PERCENT),
    .cap_rule = CAP_IS_PASSED,
    .has_deadline = true,
    .write = write_settings,
};
