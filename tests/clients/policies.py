"""Seeded policies to export.

They are drawn without regard to what a target can run, so that refusals are tested too.
"""

import itertools
import random
from typing import Iterator

# A spec, the time of an attempt, and perhaps a limit on the whole call.
Drawn = tuple[str, float] | tuple[str, float, float]

FAMILIES = ["exponential", "fixed", "linear", "exponential", "fibonacci", "list", "exponential"]
JITTERS = ["none", "full", "equal", "once", "20%,overshoot=yes", "none", "35%", "decorrelated"]


def draw(rng: random.Random, family: str, jitter: str, base: float, growth: float) -> str:
    """A spec without limits, whose cap is at most `growth` times its base."""
    if family == "list":
        delays = [base] + [base * rng.uniform(1, growth) for _ in range(rng.randint(1, 4))]
        keys = ["delays=" + "/".join(f"{delay:.3f}" for delay in delays)]
    else:
        keys = [f"base={base}"]
    if family == "exponential":
        keys.append(f"factor={rng.choice([1.3, 1.618, 2, 2, 3])}")
    if family == "fibonacci":
        keys.append(f"start={rng.randint(1, 3)}")
    if family not in ("fixed", "list") or jitter == "decorrelated":
        keys.append(f"cap={base * rng.uniform(1.5, growth):.2f}")
    return f"{family}:{','.join(keys)},jitter={jitter}"


def for_fake_clock(rng: random.Random) -> Iterator[Drawn]:
    yield "fixed:base=1s,retries=0", 0
    yield "fixed:base=0,retries=3", 1
    yield "fixed:base=1s,deadline=0", 0
    yield "fixed:base=2s,deadline=10s", 0  # the last retry is just at the deadline
    yield "fixed:base=2s,deadline=11s", 1  # and here
    yield "exponential:base=1ms,cap=none,retries=20", 0
    yield "exponential:base=0.3s,factor=1.5,jitter=equal,retries=12", 2  # short of its cap
    for factor, jitter in itertools.product([1.3, 2, 2.5], ["none", "equal", "full"]):
        yield f"exponential:factor={factor},cap=none,jitter={jitter},retries={rng.randint(2, 9)}", 0
    yield "exponential:factor=3,deadline=14s", 2, 12.5  # quick attempts let a third retry in
    for preset in ("grpc", "kubelet", "aws-standard"):
        yield preset, 0
    for family, jitter, _ in itertools.product(FAMILIES, JITTERS, range(2)):
        base = rng.choice([0.05, 0.25, 1, 1.5, 7, 90])
        spec = draw(rng, family, jitter, base, 40)
        if rng.random() < 0.6:
            spec += f",retries={rng.randint(1, 15)}"
        if rng.random() < 0.5:
            spec += f",deadline={base * rng.uniform(2, 100):.2f}"
        yield spec, rng.choice([0, 0.5, 2])
        if rng.random() < 0.25:
            yield spec, 2, round(4 + base * rng.uniform(2, 40), 1)


def with_max_time(rng: random.Random) -> Iterator[Drawn]:
    yield "fixed:base=2s,max-time=10s", 0  # the fifth wait would just reach it
    for family, jitter in zip(FAMILIES * 3, itertools.cycle(JITTERS)):
        yield f"{draw(rng, family, jitter, 1, 10)},max-time={rng.uniform(2, 60):.2f}", 0


def for_real_clock(rng: random.Random) -> Iterator[Drawn]:
    """Each is over within about 15 s."""
    yield "fixed:base=1s,retries=0", 0
    yield "fixed:base=2s,retries=3", 0.5
    yield "fixed:base=1s,deadline=3.8s", 0.5
    yield "fixed:base=3s,retries=2", 0
    yield "fixed:base=1s,retries=2,timeout=500ms,max-time=5s", 0.5
    yield "fixed:base=250ms,retries=5", 0
    yield "exponential:retries=3", 0
    yield "exponential:deadline=5s", 0.5
    yield "fixed:base=1s,jitter=20%,overshoot=yes,retries=4", 0.5
    yield "exponential:base=0.5s,cap=1.5s,jitter=20%,overshoot=yes,retries=4", 0
    yield "exponential:base=0.5s,factor=3,jitter=20%,overshoot=yes,retries=3", 0.5
    yield "grpc:retries=4,deadline=4s", 0.5
    yield "fixed:base=1s", 0.5, 5.2
    yield "exponential", 0.5, 9.2
    for family, jitter in zip(FAMILIES * 2, itertools.cycle(JITTERS)):
        spec = draw(rng, family, jitter, rng.choice([0.6, 1]), 2.5)
        limit = rng.choice([f"retries={rng.randint(1, 6)}", f"deadline={rng.uniform(3, 7):.2f}"])
        yield f"{spec},{limit}", rng.choice([0, 0.5])
