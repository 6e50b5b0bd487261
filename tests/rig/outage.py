"""The outage model of `fibsim fleet`, with tenacity's clients: all fail at once, and must return.

A real call costs a millisecond or two that the model omits. That matters where calls are cancelled,
as a worker then takes a new one every 10 ms. So a run may be slowed down: every real duration is
multiplied by one factor, and the results are divided by it.
"""

import asyncio
import dataclasses
import math
import statistics
import time
from dataclasses import dataclass

import tenacity

from service import Service, call, running

CLIENTS = 200
OUTAGE_S, HORIZON_S, TIMEOUT_S = 10, 60, 1


@dataclass(frozen=True)
class Outage:
    service: Service
    spec: str
    wait: tenacity.wait.wait_base  # the same policy, in tenacity's terms
    slowdown: float = 1

    def command(self) -> list[str]:
        return (f"fleet --clients {CLIENTS} --arrival-rate 0 --recovery constant:time={OUTAGE_S} "
                f"--horizon {HORIZON_S} --timeout {TIMEOUT_S} --runs 2000 --policy {self.spec}"
                ).split() + self.service.options()

    async def client(self, port: int, recovery: float) -> tuple[float, int]:
        """Its lag and its retries. The lag is infinite if it is still trying at the horizon."""
        calls = 0

        async def attempt() -> None:
            nonlocal calls
            calls += 1
            path = "/" if time.monotonic() >= recovery else "/down"
            await call(port, TIMEOUT_S * self.slowdown, path)

        retrying = tenacity.AsyncRetrying(wait=lambda state: self.wait(state) * self.slowdown,
                                          retry=tenacity.retry_if_exception_type(OSError))
        try:
            async with asyncio.timeout_at(recovery + HORIZON_S * self.slowdown):
                await retrying(attempt)
        except TimeoutError:
            return math.inf, calls - 1
        return (time.monotonic() - recovery) / self.slowdown, calls - 1

    async def run(self) -> dict[str, float]:
        service_time_s = self.service.service_time_s * self.slowdown
        service = dataclasses.replace(self.service, service_time_s=service_time_s)
        async with running(service, lambda: 0) as port:
            recovery = time.monotonic() + OUTAGE_S * self.slowdown
            clients = [self.client(port, recovery) for _ in range(CLIENTS)]
            ends = sorted(await asyncio.gather(*clients))
        back = [(lag, retries) for lag, retries in ends if lag < math.inf]
        return {"retries": statistics.fmean(retries for _, retries in back),
                "lag": statistics.fmean(lag for lag, _ in back),
                "recovered_99": ends[math.ceil(0.99 * CLIENTS) - 1][0],
                "unfinished": 1 - len(back) / CLIENTS}
