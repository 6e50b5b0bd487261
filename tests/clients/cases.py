"""What a client is given to run, and what it reports back. Times are in seconds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Callable

MOST_CALLS = 25  # the service recovers for this call, so that a policy without limits ends too


@dataclass(frozen=True)
class Case:
    spec: str  # the policy that `text` claims to be
    text: str  # what `fibsim export` printed
    attempt_time: float  # how long each attempt takes
    command: str  # to see `text` again
    max_time: float | None = None
    is_nearest: bool = False


@dataclass(frozen=True)
class Run:
    """One call with all its retries."""

    attempts: list[tuple[float, float]]  # the start and end of each
    end: float  # when the caller had its answer


@dataclass(frozen=True)
class Client:
    target: str
    run: Callable[[list[Case], int, Path], list[list[Run]]]  # cases, runs of each, a work folder
    runs: int
    rounding: float  # how far either way the client may round a delay
    lateness: float = 0  # how late a real clock may be; 0 on a fake one
    first_jittered: int = 1  # the retry from which the client's jitter applies
    knows_next_wait: bool = False  # so that it can refuse one that would reach max-time
    can_run: Callable[[Case], bool] = lambda case: True  # in the version that is installed
