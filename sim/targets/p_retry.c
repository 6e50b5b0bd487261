/* p-retry, for JavaScript. `randomize` multiplies by 1 to 2: equal jitter on half the base. */
#include "sim/targets/writing.h"

/* p-retry has no way to lengthen a delay, so shouldRetry waits out Retry-After before it. */
static const char FAILURES[] =
    "import pRetry from 'p-retry';\n"
    "\n"
    "const transientStatuses = new Set([429, 502, 503, 504]);\n"
    "const transientCodes = new Set([\n"
    "  'ECONNREFUSED', 'ECONNRESET', 'ECONNABORTED', 'ETIMEDOUT', 'EPIPE', 'EHOSTUNREACH',\n"
    "  'ENETUNREACH', 'EAI_AGAIN', 'ERR_NETWORK',\n"
    "]);\n"
    "\n"
    "/** @param {any} error */\n"
    "function isTransient(error) {\n"
    "  const status = error.response?.status ?? error.response?.statusCode ?? error.status;\n"
    "  if (status >= 400) return transientStatuses.has(status);\n"
    "  // The only TypeError that p-retry lets come this far is fetch's network error.\n"
    "  return error instanceof TypeError || error.name === 'TimeoutError' ||\n"
    "    transientCodes.has(error.code);\n"
    "}\n"
    "\n"
    "/** @param {any} error @param {number} leftMs @returns {Promise<boolean>} */\n"
    "async function waitToRetry(error, leftMs) {\n"
    "  if (!isTransient(error)) return false;\n"
    "  const headers = error.response?.headers ?? error.headers;\n"
    "  const value = headers?.get?.('retry-after') ?? headers?.['retry-after'] ?? 0;\n"
    "  const askedMs = isNaN(value) ? Date.parse(value) - Date.now() : value * 1000;\n"
    "  if (askedMs >= Math.min(leftMs, 2 ** 31)) return false; // setTimeout cannot wait longer\n"
    "  if (askedMs > 0) await new Promise(resolve => setTimeout(resolve, askedMs));\n"
    "  return true;\n"
    "}\n";

/* maxRetryTime would shorten the last wait, and start an attempt with no time left. */
static const char WRAPPER[] =
    "/** @param {number} ms */\n"
    "const abortAfter = ms => (ms < Infinity ? AbortSignal.timeout(ms) : new "
    "AbortController().signal);\n"
    "\n"
    "/** @template T @param {(signal: AbortSignal) => Promise<T>} operation @returns {Promise<T>} "
    "*/\n"
    "export function withRetries(operation) {\n"
    "  const endMs = performance.now() + maxTimeMs;\n"
    "  const leftMs = () => Math.max(Math.ceil(endMs - performance.now()), 0);\n"
    "  const attempt = async () => {\n"
    "    const response = await operation(abortAfter(Math.min(timeoutMs, leftMs())));\n"
    "    if (!transientStatuses.has(response?.status)) return response;\n"
    "    throw Object.assign(new Error(`HTTP ${response.status}`), {response});\n"
    "  };\n"
    "  return pRetry(attempt, {\n"
    "    ...retryOptions,\n"
    "    maxRetryTime: Infinity,\n"
    "    signal: abortAfter(maxTimeMs),\n"
    "    shouldRetry: ({error}) => waitToRetry(error, leftMs()),\n"
    "  });\n"
    "}\n";

static Label limit_in_milliseconds(int64_t ns)
{
    return ns == FIBRETRY_NEVER ? (Label){"Infinity"} : in_milliseconds(ns);
}

static const char *adapt(fibretry_policy *policy)
{
    if (policy->jitter == FIBRETRY_JITTER_NONE || policy->base_ns >= 2 * FIBRETRY_MILLISECOND)
        return NULL;
    policy->base_ns = 2 * FIBRETRY_MILLISECOND;
    return "its shortest delay is 1 ms";
}

static void write_settings(const Export *export, GString *out, GString *cautions)
{
    const fibretry_policy *policy = &export->policy;
    const bool is_random = policy->jitter != FIBRETRY_JITTER_NONE;
    g_string_append_printf(
        out,
        "%s\nconst timeoutMs = %s; // for one attempt\n"
        "const maxTimeMs = %s; // for the whole call\n\n"
        "export const retryOptions = {\n  retries: %s,\n  minTimeout: %s,\n  factor: %s,\n"
        "  maxTimeout: %s,\n  randomize: %s,\n  maxRetryTime: maxTimeMs,\n"
        "  shouldRetry: ({error}) => waitToRetry(error, maxTimeMs),\n};\n\n%s",
        FAILURES, limit_in_milliseconds(policy->timeout_ns).text,
        limit_in_milliseconds(policy->max_time_ns).text,
        policy->retries == FIBRETRY_UNLIMITED ? "Infinity"
                                              : in_digits((double)policy->retries).text,
        in_milliseconds(policy->base_ns / (is_random ? 2 : 1)).text,
        in_digits(growth_of(policy)).text, limit_in_milliseconds(policy->cap_ns).text,
        is_random ? "true" : "false", WRAPPER);
    g_string_append(
        cautions,
        "Call withRetries(signal => fetch(url, {signal})). " WRAPPER_CAUTION
        "pRetry(run, retryOptions) has the same delays, but ends no attempt and retries no "
        "returned status. Both need p-retry 7 or later, which rounds each delay to 1 ms.\n");
}

const Target P_RETRY = {
    .name = "p-retry",
    .file_name = "retry-policy.mjs",
    .comment = "//",
    .checked = CHECKED_BY_RUNNING("p-retry 7.1"),
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_NONE) | BIT(FIBRETRY_JITTER_EQUAL),
    .cap_rule = CAP_CUTS_JITTER,
    .unit_ns = FIBRETRY_MILLISECOND,
    .longest = INT32_MAX / 1000.0, /* setTimeout turns a longer one into 1 ms */
    .longest_timeout = INT32_MAX / 1000.0,
    .adapt = adapt,
    .write = write_settings,
};
