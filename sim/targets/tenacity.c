/* tenacity, for Python. It counts calls, and its own stop_after_delay overruns by a wait. */
#include "sim/targets/writing.h"

#include <inttypes.h>

static const Language PYTHON = {.indent = "    ",
                                .end = "",
                                .declare = "",
                                .assign = " = ",
                                .min = "min",
                                .pow = "pow",
                                .random = "random.random()",
                                .list = "[",
                                .list_end = "][int"};

static const char FAILURES[] =
    "from typing import Any\n"
    "\n"
    "import tenacity\n"
    "\n"
    "# Classes go by name, so that requests, httpx, aiohttp and urllib need no import.\n"
    "_TRANSIENT_ERRORS = {\n"
    "    \"ConnectionError\", \"TimeoutError\", \"gaierror\", \"Timeout\", "
    "\"ChunkedEncodingError\",\n"
    "    \"NetworkError\", \"TimeoutException\", \"RemoteProtocolError\", "
    "\"ClientConnectionError\",\n"
    "}\n"
    "_TRANSIENT_STATUSES = {429, 502, 503, 504}\n"
    "\n"
    "\n"
    "def _response(state: tenacity.RetryCallState) -> Any:\n"
    "    error = state.outcome.exception()\n"
    "    return state.outcome.result() if error is None else getattr(error, \"response\", error)\n"
    "\n"
    "\n"
    "def _is_transient(state: tenacity.RetryCallState) -> bool:\n"
    "    response, error = _response(state), state.outcome.exception()\n"
    "    status = getattr(response, \"status_code\", None) or getattr(response, \"status\", None)\n"
    "    if isinstance(status, int) and status >= 400:\n"
    "        return status in _TRANSIENT_STATUSES\n"
    "    causes = (error, getattr(error, \"reason\", None))  # urllib wraps its errors\n"
    "    return any(c.__name__ in _TRANSIENT_ERRORS for e in causes for c in type(e).__mro__)\n"
    "\n"
    "\n"
    "def _retry_after(state: tenacity.RetryCallState) -> float:\n"
    "    value = (getattr(_response(state), \"headers\", None) or {}).get(\"Retry-After\", \"\")\n"
    "    with contextlib.suppress(ValueError):\n"
    "        return max(0, float(value))\n"
    "    date = email.utils.parsedate_tz(value)\n"
    "    return max(0, email.utils.mktime_tz(date) - time.time()) if date else 0\n"
    "\n"
    "\n"
    "def _wait(state: tenacity.RetryCallState) -> float:\n"
    "    \"\"\"Draws each wait once, so that a time limit judges the one that is taken.\"\"\"\n"
    "    retry, drawn = state.attempt_number, vars(state)\n"
    "    if drawn.get(\"drawn_for\") != retry:\n"
    "        drawn.update(drawn_for=retry, drawn_wait=_retry_after(state) + _delay(retry))\n"
    "    return drawn[\"drawn_wait\"]\n"
    "\n"
    "\n"
    "def _delay(retry: int) -> float:\n";

/* Python cannot interrupt a function, so it is told how long it has, as in fibretry_call. */
static const char LIMITS[] =
    "\n_attempt_end = contextvars.ContextVar(\"attempt_end\", default=math.inf)\n"
    "\n"
    "\n"
    "def attempt_timeout() -> \"float | None\":\n"
    "    \"\"\"The seconds that this attempt has left, or None without a limit.\"\"\"\n"
    "    left = _attempt_end.get() - time.monotonic()\n"
    "    return max(left, 1e-6) if left < math.inf else None\n"
    "\n"
    "\n"
    "def _begin_attempt(state: tenacity.RetryCallState) -> None:\n"
    "    _attempt_end.set(min(time.monotonic() + _TIMEOUT, state.start_time + _MAX_TIME))\n"
    "\n"
    "\n"
    "def _is_too_late(state: tenacity.RetryCallState) -> bool:\n"
    "    first_failure = vars(state).setdefault(\"first_failure\", state.outcome_timestamp)\n"
    "    due = state.outcome_timestamp + _wait(state)\n"
    "    return (round(due - first_failure, 6) > _DEADLINE\n"
    "            or round(due - state.start_time, 6) >= _MAX_TIME)\n";

static void write_settings(const Export *export, GString *out, GString *cautions)
{
    const fibretry_policy *policy = &export->policy;
    const bool has_timeouts = MIN(policy->timeout_ns, policy->max_time_ns) != FIBRETRY_NEVER;
    const bool has_limits = has_timeouts || policy->deadline_ns != FIBRETRY_NEVER;
    g_string_append_printf(
        out, "import contextlib\n%simport email.utils\n%s%simport time\n%s",
        has_limits ? "import contextvars\n" : "", has_limits ? "import math\n" : "",
        policy->jitter != FIBRETRY_JITTER_NONE ? "import random\n" : "", FAILURES);
    write_delay(out, &PYTHON, policy);
    if (has_limits)
        g_string_append_printf(out,
                               "\n\n_TIMEOUT = %s  # seconds for one attempt\n"
                               "_MAX_TIME = %s  # for the whole call\n"
                               "_DEADLINE = %s  # for a retry to start, from the first failure\n%s",
                               limit_in_seconds(policy->timeout_ns, "math.inf").text,
                               limit_in_seconds(policy->max_time_ns, "math.inf").text,
                               limit_in_seconds(policy->deadline_ns, "math.inf").text, LIMITS);
    g_string_append(
        out, "\n\nretry_policy = tenacity.retry(\n    retry=_is_transient,\n    wait=_wait,\n");
    g_string_append(out, has_limits ? "    stop=tenacity.stop_any(" : "    stop=");
    if (policy->retries == FIBRETRY_UNLIMITED)
        g_string_append(out, "tenacity.stop_never");
    else
        g_string_append_printf(out, "tenacity.stop_after_attempt(%" PRIu64 ")",
                               policy->retries + 1);
    g_string_append(out, has_limits ? ", _is_too_late),\n    before=_begin_attempt,\n" : ",\n");
    g_string_append(out, "    retry_error_callback=lambda state: state.outcome.result(),"
                         "  # the last error or response\n)\n");
    g_string_append(cautions, "Put @retry_policy on one function. " WRAPPER_CAUTION);
    if (has_timeouts)
        g_string_append(cautions, "Python cannot end an attempt from outside, so pass the limit "
                                  "on, as in requests.get(url, timeout=attempt_timeout()).\n");
}

const Target TENACITY = {
    .name = "tenacity",
    .file_name = "retry_policy.py",
    .comment = "#",
    .checked = CHECKED_BY_RUNNING("tenacity 8.2"),
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
    .write = write_settings,
};
