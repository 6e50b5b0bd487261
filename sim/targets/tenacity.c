/* tenacity, for Python. It counts calls, not retries, and its own stop_after_delay overruns by a
 * wait. */
#include "sim/targets/writing.h"

#include <inttypes.h>

static void write_exponential(GString *out, const char *kind, const fibretry_policy *policy)
{
    g_string_append_printf(out, "tenacity.wait_%sexponential(multiplier=%s, exp_base=%s", kind,
                           in_seconds((double)policy->base_ns).text,
                           in_digits(policy->factor).text);
    if (policy->cap_ns != FIBRETRY_NEVER)
        g_string_append_printf(out, ", max=%s", in_seconds((double)policy->cap_ns).text);
    g_string_append(out, ")");
}

static void write_window(GString *out, fibretry_window window)
{
    if (window.low_ns == window.high_ns)
        g_string_append_printf(out, "tenacity.wait_fixed(%s)",
                               in_seconds((double)window.low_ns).text);
    else
        g_string_append_printf(out, "tenacity.wait_random(%s, %s)",
                               in_seconds((double)window.low_ns).text,
                               in_seconds((double)window.high_ns).text);
}

static void write_formula(GString *out, const fibretry_policy *policy)
{
    if (policy->family == FIBRETRY_EXPONENTIAL) {
        write_exponential(out, "", policy);
        return;
    }
    const Label base = in_seconds((double)policy->base_ns);
    g_string_append_printf(out, "tenacity.wait_incrementing(start=%s, increment=%s", base.text,
                           base.text);
    if (policy->cap_ns != FIBRETRY_NEVER)
        g_string_append_printf(out, ", max=%s", in_seconds((double)policy->cap_ns).text);
    g_string_append(out, ")");
}

static void write_jittered_formula(GString *out, const fibretry_policy *policy)
{
    const Symmetric jitter = symmetric_jitter(policy);
    g_string_append(out, "_nominal = ");
    write_formula(out, policy);
    g_string_append_printf(out,
                           "\n\n\ndef _wait(state: tenacity.RetryCallState) -> float:\n    delay = "
                           "_nominal(state)\n    return random.uniform(%.15g * delay, ",
                           jitter.centre * (1 - jitter.spread));
    if (policy->jitter != FIBRETRY_JITTER_PERCENT)
        g_string_append(out, "delay)\n\n");
    else if (policy->overshoot || policy->cap_ns == FIBRETRY_NEVER)
        g_string_append_printf(out, "%.15g * delay)\n\n", 1 + jitter.spread);
    else
        g_string_append_printf(out, "min(%.15g * delay, %s))\n\n", 1 + jitter.spread,
                               in_seconds((double)policy->cap_ns).text);
}

static bool has_formula(const fibretry_policy *policy)
{
    return policy->family == FIBRETRY_LINEAR || policy->family == FIBRETRY_EXPONENTIAL;
}

static bool needs_own_jitter(const fibretry_policy *policy)
{
    return has_formula(policy) && policy->jitter != FIBRETRY_JITTER_NONE &&
           policy->jitter != FIBRETRY_JITTER_ONCE &&
           !(policy->family == FIBRETRY_EXPONENTIAL && policy->jitter == FIBRETRY_JITTER_FULL);
}

/* A chain repeats its last wait, and tells each the attempt's number. */
static void write_wait(GString *out, const fibretry_policy *policy)
{
    const bool is_once = policy->jitter == FIBRETRY_JITTER_ONCE;
    uint64_t listed = has_formula(policy) ? is_once : distinct_delays(policy);
    listed += is_once && listed == 1 && !has_formula(policy);
    const bool is_chain = listed + has_formula(policy) > 1;
    g_string_append(out, is_chain ? "_wait = tenacity.wait_chain(\n    " : "_wait = ");
    for (uint64_t retry = 1; retry <= listed; retry++) {
        g_string_append(out, retry > 1 ? ",\n    " : "");
        write_window(out, fibretry_delay_window(policy, retry));
    }
    g_string_append(out, listed > 0 && has_formula(policy) ? ",\n    " : "");
    if (has_formula(policy) && policy->jitter == FIBRETRY_JITTER_FULL)
        write_exponential(out, "random_", policy);
    else if (has_formula(policy))
        write_formula(out, policy);
    g_string_append(out, is_chain ? ",\n)\n" : "\n");
}

/* Version 8 asks whether to stop before it asks for the wait, and version 9 after. */
static void write_deadline(GString *out, const fibretry_policy *policy)
{
    g_string_append_printf(
        out,
        "\ndef _planned_wait(state: tenacity.RetryCallState) -> float:\n"
        "    \"\"\"Draws each wait once, so that the deadline judges the one that is taken.\"\"\"\n"
        "    if vars(state).get(\"planned_for\") != state.attempt_number:\n"
        "        vars(state).update(planned_for=state.attempt_number, planned=_wait(state))\n"
        "    return vars(state)[\"planned\"]\n\n\n"
        "def _past_deadline(state: tenacity.RetryCallState) -> bool:\n"
        "    \"\"\"Refuses a retry that would start too long after the first failure.\"\"\"\n"
        "    first_failure = vars(state).setdefault(\"first_failure\", state.outcome_timestamp)\n"
        "    return round(state.outcome_timestamp - first_failure + _planned_wait(state), 6) > "
        "%s\n\n",
        in_seconds((double)policy->deadline_ns).text);
}

static void write_settings(const Export *export, GString *out, GString *remarks)
{
    const fibretry_policy *policy = &export->policy;
    const bool has_deadline = policy->deadline_ns != FIBRETRY_NEVER;
    const bool has_count = policy->retries != FIBRETRY_UNLIMITED;
    write_heading(out, "#", export);
    g_string_append(out, needs_own_jitter(policy) ? "import random\n\nimport tenacity\n\n"
                                                  : "import tenacity\n\n");
    (needs_own_jitter(policy) ? write_jittered_formula : write_wait)(out, policy);
    g_string_append(out, has_deadline && !needs_own_jitter(policy) ? "\n" : "");
    if (has_deadline)
        write_deadline(out, policy);
    g_string_append_printf(out, "\nretry_policy = tenacity.retry(\n    wait=%s,\n    stop=",
                           has_deadline ? "_planned_wait" : "_wait");
    if (has_count)
        g_string_append_printf(out, "%stenacity.stop_after_attempt(%" PRIu64 ")%s",
                               has_deadline ? "tenacity.stop_any(" : "", policy->retries + 1,
                               has_deadline ? ", _past_deadline)" : "");
    else
        g_string_append(out, has_deadline ? "_past_deadline" : "tenacity.stop_never");
    g_string_append(
        out, ",\n    retry=tenacity.retry_if_exception_type(Exception),\n    reraise=True,\n)\n");
    g_string_append(remarks,
                    "Put @retry_policy on the function, and narrow Exception to the errors that "
                    "are worth retrying.\n");
    remark_on_timeout(remarks, export, "on the call inside, as in requests.post(url, timeout=...)");
}

const Target TENACITY = {
    .name = "tenacity",
    .checked = CHECKED_BY_RUNNING("tenacity 8.2"),
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
    .write = write_settings,
};
