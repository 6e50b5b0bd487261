// Call withRetries(signal => fetch(url, {signal})).
// It retries connection errors, timeouts and the statuses 429 and 502 to 504, and adds a server's
// Retry-After to the delay. Such a call may have been carried out, so use it only on one that is
// safe to repeat.
// pRetry(run, retryOptions) has the same delays, but ends no attempt and retries no returned
// status. Both need p-retry 7 or later, which rounds each delay to 1 ms.
// Tested by running p-retry 7.1.

import pRetry from 'p-retry';

const transientStatuses = new Set([429, 502, 503, 504]);
const transientCodes = new Set([
  'ECONNREFUSED', 'ECONNRESET', 'ECONNABORTED', 'ETIMEDOUT', 'EPIPE', 'EHOSTUNREACH',
  'ENETUNREACH', 'EAI_AGAIN', 'ERR_NETWORK',
]);

/** @param {any} error */
function isTransient(error) {
  const status = error.response?.status ?? error.response?.statusCode ?? error.status;
  if (status >= 400) return transientStatuses.has(status);
  // The only TypeError that p-retry lets come this far is fetch's network error.
  return error instanceof TypeError || error.name === 'TimeoutError' ||
    transientCodes.has(error.code);
}

// p-retry has no way to lengthen a delay, so this waits out Retry-After before it.
/** @param {any} error @param {number} leftMs @returns {Promise<boolean>} */
async function waitToRetry(error, leftMs) {
  if (!isTransient(error)) return false;
  const headers = error.response?.headers ?? error.headers;
  const value = headers?.get?.('retry-after') ?? headers?.['retry-after'] ?? 0;
  const askedMs = isNaN(value) ? Date.parse(value) - Date.now() : value * 1000;
  if (askedMs >= Math.min(leftMs, 2 ** 31)) return false; // setTimeout cannot wait longer
  if (askedMs > 0) await new Promise(resolve => setTimeout(resolve, askedMs));
  return true;
}

const timeoutMs = __TIMEOUT_MS__; // for one attempt
const maxTimeMs = __MAX_TIME_MS__; // for the whole call

export const retryOptions = {
  retries: __RETRIES__,
  minTimeout: __SHORTEST_MS__,
  factor: __FACTOR__,
  maxTimeout: __CAP_MS__,
  randomize: __IS_RANDOM__,
  maxRetryTime: maxTimeMs,
  shouldRetry: ({error}) => waitToRetry(error, maxTimeMs),
};

/** @param {number} ms */
const abortAfter = ms => (ms < Infinity ? AbortSignal.timeout(ms) : new AbortController().signal);

/** @template T @param {(signal: AbortSignal) => Promise<T>} operation @returns {Promise<T>} */
export function withRetries(operation) {
  const endMs = performance.now() + maxTimeMs;
  const leftMs = () => Math.max(Math.ceil(endMs - performance.now()), 0);
  const attempt = async () => {
    const response = await operation(abortAfter(Math.min(timeoutMs, leftMs())));
    if (!transientStatuses.has(response?.status)) return response;
    throw Object.assign(new Error(`HTTP ${response.status}`), {response});
  };
  return pRetry(attempt, {
    ...retryOptions,
    maxRetryTime: Infinity, // it would shorten the last wait, and start an attempt with no time
    signal: abortAfter(maxTimeMs),
    shouldRetry: ({error}) => waitToRetry(error, leftMs()),
  });
}
