"""libfibretry through ctypes: the truth that each client is held to. Times are in seconds."""

import ctypes as c
import enum
import random

SECOND = 10**9
RETRY = 0  # FIBRETRY_RETRY


class Outcome(enum.IntEnum):
    SUCCEEDED, TRY_AGAIN, FAILED, TIMED_OUT, THROTTLED = range(5)


def opaque() -> c.Array[c.c_int64]:
    """Room for any one of the library's structs, whose fields are not read."""
    return (c.c_int64 * 64)()


class Window(c.Structure):
    _fields_ = [("low_ns", c.c_int64), ("high_ns", c.c_int64)]


def load(path: str) -> c.CDLL:
    library = c.CDLL(path)
    for name, result, arguments in [
        ("policy_parse", c.c_int, [c.c_char_p, c.c_void_p, c.c_size_t, c.c_void_p]),
        ("delay_window", Window, [c.c_uint64]),
        ("actual_delay", c.c_int64, [c.c_uint64, c.c_int64, c.c_uint64]),
        ("decide", c.c_int, [c.c_uint64, c.c_int64, c.c_int64]),
        ("policy_share", None, [c.c_void_p, c.c_void_p]),
        ("request_begin", None, [c.c_void_p, c.c_void_p, c.c_void_p, c.c_int64]),
        ("request_attempt", c.c_int, [c.c_int64, c.c_void_p]),
        ("request_end", None, [c.c_int64, c.c_int]),
        ("request_retry", c.c_int, [c.c_int64, c.c_int64, c.c_uint64, c.c_void_p]),
    ]:
        function = getattr(library, f"fibretry_{name}")
        function.restype, function.argtypes = result, [c.c_void_p, *arguments]
    return library


class Policy:
    def __init__(self, library: c.CDLL, spec: str) -> None:
        self.library = library
        self.policy = opaque()
        self.delays = (c.c_int64 * 4096)()
        error = c.create_string_buffer(256)
        if library.fibretry_policy_parse(self.policy, spec.encode(), self.delays, 4096, error):
            raise ValueError(error.value.decode())

    def window(self, retry: int) -> tuple[float, float]:
        window = self.library.fibretry_delay_window(self.policy, retry)
        return window.low_ns / SECOND, window.high_ns / SECOND

    def allows(self, retry: int, elapsed: float, delay: float) -> bool:
        times = (max(0, round(time * SECOND)) for time in (elapsed, delay))
        return self.library.fibretry_decide(self.policy, retry, *times) == RETRY

    def count_calls(self, attempt_time: float, most: int, rng: random.Random) -> int:
        """The calls of one client in an outage that outlasts `most` of them."""
        elapsed = delay = 0
        for retry in range(1, most):
            bits = rng.getrandbits(64)
            delay = self.library.fibretry_actual_delay(self.policy, retry, delay, bits)
            if self.library.fibretry_decide(self.policy, retry, elapsed, delay) != RETRY:
                return retry
            elapsed += delay + round(attempt_time * SECOND)
        return most

    def follow(self, scripts: list[list[Outcome]]) -> list[int]:
        """The calls of each of one client's requests, which come a second apart and take no time."""
        library = self.library
        budget, breaker, request = opaque(), opaque(), opaque()
        ignored = c.byref(c.c_int64())
        library.fibretry_policy_share(self.policy, budget, breaker)
        counts = []
        for second, script in enumerate(scripts):
            now, calls = second * SECOND, 0
            library.fibretry_request_begin(request, self.policy, budget, breaker, now)
            while library.fibretry_request_attempt(request, now, ignored) == RETRY:
                outcome = script[calls]
                calls += 1
                library.fibretry_request_end(request, now, outcome)
                if (outcome in (Outcome.SUCCEEDED, Outcome.FAILED)
                        or library.fibretry_request_retry(request, now, 0, 0, ignored) != RETRY):
                    break
            counts.append(calls)
        return counts
