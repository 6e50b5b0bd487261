"""The model of `fibsim traffic`, with one tenacity client: steady requests, and a spell of errors.

The budget is written out here, so that the real side shares no code with the simulator.
"""

import asyncio
import math
import random
import statistics
import time
from dataclasses import dataclass

import tenacity

from service import Service, call, running, sleep_until

# At 60% load, with calls that are slow and few, so that a busy machine cannot cause the collapse.
SERVICE = Service(workers=16, service_time_s=0.4, queue=160)
RATE, FAILURE_RATE = 24, 0.7
WARM_UP_S, FAULT_S, HORIZON_S = 10, 20, 40
BASE_S, RETRIES, TIMEOUT_S = 0.1, 3, 2
BURST = 10


class Budget:
    def __init__(self, percent: int | None) -> None:
        self.percent = percent
        self.hundredths = 100 * BURST

    def note_request(self) -> None:
        self.hundredths = min(100 * BURST, self.hundredths + (self.percent or 0))

    def take(self) -> bool:
        if self.percent is None:
            return True
        if self.hundredths < 100:
            return False
        self.hundredths -= 100
        return True


@dataclass(frozen=True)
class Traffic:
    budget_percent: int | None

    def command(self) -> list[str]:
        spec = f"exponential:base={BASE_S},jitter=full,retries={RETRIES},timeout={TIMEOUT_S}"
        if self.budget_percent is not None:
            spec += f",budget={self.budget_percent}%,burst={BURST}"
        return (f"traffic --rate {RATE} --clients 1 --fault errors={FAILURE_RATE:.0%} "
                f"--warm-up {WARM_UP_S} --fault-time {FAULT_S} --horizon {HORIZON_S} --runs 400 "
                f"--policy {spec}").split() + SERVICE.options()

    async def run(self) -> dict[str, float]:
        budget = Budget(self.budget_percent)
        start = math.inf
        calls_in_fault = 0

        def is_faulty() -> bool:
            return WARM_UP_S <= time.monotonic() - start < WARM_UP_S + FAULT_S

        async def attempt(port: int) -> None:
            nonlocal calls_in_fault
            calls_in_fault += is_faulty()
            await call(port, TIMEOUT_S)

        async def request(port: int) -> bool:
            budget.note_request()
            retrying = tenacity.AsyncRetrying(
                wait=tenacity.wait_random_exponential(multiplier=BASE_S),
                stop=lambda state: state.attempt_number > RETRIES or not budget.take(),
                retry=tenacity.retry_if_exception_type(OSError))
            try:
                await retrying(attempt, port)
            except tenacity.RetryError:
                return False
            return True

        fault_end, end = WARM_UP_S + FAULT_S, WARM_UP_S + FAULT_S + HORIZON_S
        requests: list[tuple[float, asyncio.Task[bool]]] = []
        async with (running(SERVICE, lambda: FAILURE_RATE * is_faulty()) as port,
                    asyncio.TaskGroup() as tasks):
            start, begun = time.monotonic(), 0.0
            while (begun := begun + random.expovariate(RATE)) < end:
                await sleep_until(start + begun)
                requests.append((begun, tasks.create_task(request(port))))

        def outcomes(since: float, until: float) -> list[bool]:
            return [task.result() for begun, task in requests if since <= begun < until]

        before = statistics.fmean(outcomes(0, WARM_UP_S))
        during = outcomes(WARM_UP_S, fault_end)
        return {"success": statistics.fmean(during),
                "success_after": statistics.fmean(outcomes(fault_end, end)),
                "amplification": calls_in_fault / len(during),
                "collapsed": statistics.fmean(outcomes(end - HORIZON_S / 10, end)) < before / 2}
