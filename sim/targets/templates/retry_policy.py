# Put @retry_policy on one function.
# It retries connection errors, timeouts and the statuses 429 and 502 to 504, and adds a server's
# Retry-After to the delay. Such a call may have been carried out, so use it only on one that is
# safe to repeat.
#if TIMEOUT || MAX_TIME
# Python cannot end an attempt from outside, so pass the limit on, as in
# requests.get(url, timeout=attempt_timeout()). That is a limit for each read, so a body that
# arrives drop by drop can outlast it.
#endif
# Tested by running tenacity 8.2.

import contextlib
#if TIMEOUT || MAX_TIME || DEADLINE
import contextvars
#endif
import email.utils
#if TIMEOUT || MAX_TIME || DEADLINE
import math
#endif
#if RANDOM
import random
#endif
import time
from typing import Any

import tenacity

# Classes go by name, so that requests, httpx, aiohttp and urllib need no import.
_TRANSIENT_ERRORS = {
    "ConnectionError", "TimeoutError", "gaierror", "Timeout", "ChunkedEncodingError",
    "NetworkError", "TimeoutException", "RemoteProtocolError", "ClientConnectionError",
    "IncompleteRead", "ClientPayloadError",
}
_TRANSIENT_STATUSES = {429, 502, 503, 504}


def _response(state: tenacity.RetryCallState) -> Any:
    error = state.outcome.exception()
    return state.outcome.result() if error is None else getattr(error, "response", error)


def _is_transient(state: tenacity.RetryCallState) -> bool:
    response, error = _response(state), state.outcome.exception()
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    if isinstance(status, int) and status >= 400:
        return status in _TRANSIENT_STATUSES
    causes = (error, getattr(error, "reason", None))  # urllib wraps its errors
    return any(c.__name__ in _TRANSIENT_ERRORS for e in causes for c in type(e).__mro__)


def _retry_after(state: tenacity.RetryCallState) -> float:
    value = (getattr(_response(state), "headers", None) or {}).get("Retry-After", "")
    with contextlib.suppress(ValueError):
        return max(0, float(value))
    date = email.utils.parsedate_tz(value)
    return max(0, email.utils.mktime_tz(date) - time.time()) if date else 0


def _wait(state: tenacity.RetryCallState) -> float:
    """Draws each wait once, so that a time limit judges the one that is taken."""
    retry, drawn = state.attempt_number, vars(state)
    if drawn.get("drawn_for") != retry:
        drawn.update(drawn_for=retry, drawn_wait=_retry_after(state) + _delay(retry))
    return drawn["drawn_wait"]


def _delay(retry: int) -> float:
    #if FIXED
    delay = __BASE__
    #endif
    #if LINEAR
    delay = __BASE__ * retry
    #endif
    #if EXPONENTIAL
    delay = __BASE__ * pow(__FACTOR__, min(retry, __LAST__) - 1)
    #endif
    #if LISTED
    delay = [__DELAYS__][min(retry, __LAST__) - 1]
    #else
    #if CAP
    delay = min(delay, __CAP__)
    #endif
    #endif
    #if RANDOM
    low = __LOW__ * delay
    high = __HIGH__ * delay
    #if JITTERS_ONCE
    low *= min(retry - 1, 1)
    #endif
    #if CAPS_JITTER
    high = min(high, __CAP__)
    #endif
    return low + (high - low) * random.random()
    #else
    return delay
    #endif
#if TIMEOUT || MAX_TIME || DEADLINE


_TIMEOUT = __TIMEOUT__  # seconds for one attempt
_MAX_TIME = __MAX_TIME__  # for the whole call
_DEADLINE = __DEADLINE__  # for a retry to start, from the first failure

_attempt_end = contextvars.ContextVar("attempt_end", default=math.inf)


def attempt_timeout() -> "float | None":
    """The seconds that this attempt has left, or None without a limit."""
    left = _attempt_end.get() - time.monotonic()
    return max(left, 1e-6) if left < math.inf else None


def _begin_attempt(state: tenacity.RetryCallState) -> None:
    _attempt_end.set(min(time.monotonic() + _TIMEOUT, state.start_time + _MAX_TIME))


def _is_too_late(state: tenacity.RetryCallState) -> bool:
    first_failure = vars(state).setdefault("first_failure", state.outcome_timestamp)
    due = state.outcome_timestamp + _wait(state)
    return (round(due - first_failure, 6) > _DEADLINE
            or round(due - state.start_time, 6) >= _MAX_TIME)
#endif


#if RETRIES
_is_last = tenacity.stop_after_attempt(__CALLS__)
#else
_is_last = tenacity.stop_never
#endif

retry_policy = tenacity.retry(
    retry=_is_transient,
    wait=_wait,
    #if TIMEOUT || MAX_TIME || DEADLINE
    stop=tenacity.stop_any(_is_last, _is_too_late),
    before=_begin_attempt,
    #else
    stop=_is_last,
    #endif
    retry_error_callback=lambda state: state.outcome.result(),  # the last error or response
)
