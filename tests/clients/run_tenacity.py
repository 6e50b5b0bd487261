"""Runs exported modules in tenacity, with the clock and sleep of `time` replaced."""

import contextlib
import random
from pathlib import Path
from typing import Any, Callable
from unittest import mock

import tenacity

from cases import MOST_CALLS, Case, Client, Run


class Clock:
    def __init__(self) -> None:
        self.ns = 0

    def now(self) -> float:
        return self.ns / 1e9

    def sleep(self, seconds: float) -> None:
        self.ns += round(seconds * 1e9)


def run_case(case: Case, runs: int, clock: Clock) -> list[Run]:
    module: dict[str, Any] = {}
    exec(case.text, module)
    attempts: list[tuple[float, float]] = []

    def attempt() -> None:
        start = clock.now()
        clock.sleep(case.attempt_time)
        attempts.append((start, clock.now()))
        if len(attempts) < MOST_CALLS:
            raise ConnectionError

    # Decorated once, as in a program: no call may inherit the state of the one before.
    call: Callable[[], None] = module["retry_policy"](attempt)
    results = []
    for _ in range(runs):
        attempts, clock.ns = [], 1024 * 10**9
        with contextlib.suppress(ConnectionError, tenacity.RetryError):
            call()
        results.append(Run(attempts, clock.now()))
    return results


def run(cases: list[Case], runs: int, _folder: Path) -> list[list[Run]]:
    random.seed(1)
    clock = Clock()
    with mock.patch("time.monotonic", clock.now), mock.patch("time.sleep", clock.sleep):
        return [run_case(case, runs, clock) for case in cases]


CLIENT = Client("tenacity", run, runs=200, rounding=1e-6, knows_next_wait=True)
