"""Holds a client's runs to libfibretry's policy. Each check yields a line for each fault.

Jitter and its effect on the count of calls are tested as statistics, at a level that a correct
client fails once in 10^8 tests.
"""

import math
import random
from collections import defaultdict
from statistics import fmean, pvariance
from typing import Iterator

from cases import MOST_CALLS, Case, Client, Run
from library import Policy

LOG_ODDS = math.log(2e8)


def waits(run: Run) -> Iterator[tuple[int, float, float]]:
    """Each retry's number, the time since the first failure when its delay began, and the delay."""
    first_failure = run.attempts[0][1]
    for retry, ((_, failed), (start, _)) in enumerate(zip(run.attempts, run.attempts[1:]), 1):
        yield retry, failed - first_failure, start - failed


def check_delays(client: Client, policy: Policy, run: Run) -> Iterator[str]:
    slack = client.rounding + client.lateness
    for retry, elapsed, delay in waits(run):
        low, high = policy.window(retry)
        if not low - client.rounding <= delay <= high + slack:
            yield f"delay {retry} was {delay:.6f} s, outside {low:.6f} to {high:.6f} s"
        if not policy.allows(retry, elapsed - slack, delay):
            yield f"retry {retry}, {elapsed + delay:.6f} s after the first failure, is past a limit"


def check_stop(client: Client, case: Case, policy: Policy, run: Run) -> Iterator[str]:
    slack = client.rounding + client.lateness
    calls, last_failure = len(run.attempts), run.attempts[-1][1]
    elapsed = last_failure - run.attempts[0][1]
    if calls < MOST_CALLS and policy.allows(calls, elapsed + slack, policy.window(calls)[1]):
        yield f"gave up after {calls} calls and {elapsed:.6f} s, with a retry left"
    if run.end - last_failure > slack:
        yield f"waited {run.end - last_failure:.6f} s after its last call"
    longest = max(end - start for start, end in run.attempts)
    if longest > case.attempt_time + slack:
        yield f"an attempt took {longest:.6f} s"


def check_time(client: Client, case: Case, run: Run) -> Iterator[str]:
    taken = run.end - run.attempts[0][0]
    if case.max_time is not None and taken > case.max_time + client.rounding + client.lateness:
        yield f"took {taken:.6f} s, over the limit of {case.max_time:g} s"


def is_uniform(places: list[float], blur: float) -> bool:
    """On [0, 1], each known to within `blur`: near both ends, and by the DKW inequality between."""
    places, n = sorted(places), len(places)
    distance = max(max(place - i / n, (i + 1) / n - place) for i, place in enumerate(places))
    unreached = max(places[0], 1 - places[-1])
    return distance <= math.sqrt(LOG_ODDS / (2 * n)) + blur and unreached <= LOG_ODDS / n + blur


def check_spread(client: Client, policy: Policy, runs: list[Run]) -> Iterator[str]:
    places: dict[str, list[float]] = defaultdict(list)
    blur = 0.05 if client.lateness else 0.02
    for run in runs:
        for retry, elapsed, delay in waits(run):
            low, high = policy.window(retry)
            is_visible = retry >= client.first_jittered and (high - low) * blur > client.rounding
            # Near a deadline only the short delays are seen, and those are not uniform.
            if is_visible and policy.allows(retry, elapsed, high):
                for name in (f"delay {retry}", "the jitter as a whole"):
                    places[name].append((delay - low) / (high - low))
    for name, sample in places.items():
        if not is_uniform(sample, blur):
            yield (f"{name} is not uniform: it covers {min(sample):.0%} to {max(sample):.0%} of "
                   f"its window, with a mean of {fmean(sample):.0%}")


def check_calls(case: Case, policy: Policy, runs: list[Run]) -> Iterator[str]:
    """Where nothing is random, the counts must be equal, even for a retry just at the deadline."""
    rng = random.Random(1)
    ours = [policy.count_calls(case.attempt_time, MOST_CALLS, rng) for _ in runs]
    theirs = [len(run.attempts) for run in runs]
    error = math.sqrt((pvariance(ours) + pvariance(theirs)) / len(runs))
    if abs(fmean(ours) - fmean(theirs)) > math.sqrt(2 * LOG_ODDS) * error:
        yield f"made {fmean(theirs):g} calls on average, and libfibretry {fmean(ours):g}"


def faults(client: Client, case: Case, policy: Policy, runs: list[Run]) -> Iterator[str]:
    if len(runs) != client.runs or not all(run.attempts for run in runs):
        yield "did not make its calls"
        return
    for run in runs:
        yield from check_time(client, case, run)
    if case.max_time is not None and case.attempt_time == 0:
        return  # exported for slower attempts, and a deadline may count on them
    for run in runs:
        yield from check_delays(client, policy, run)
        yield from check_stop(client, case, policy, run)
    yield from check_spread(client, policy, runs)
    if not client.lateness:
        yield from check_calls(case, policy, runs)
