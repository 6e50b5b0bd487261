"""Runs HAProxy and tenacity on loopback, and holds fibsim's predictions to what they do.

    make rig                  every case, in about 15 minutes
    make rig ARGS=--short     one collapse and its cure, in 80 seconds
"""

import argparse
import asyncio
import csv
import dataclasses
import math
import shlex
import signal
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import tenacity

from outage import Outage
from service import Service
from traffic import Traffic

STANDARD_ERRORS = 4  # as in the other tests against a reference
OVERHEAD = 0.02  # of a figure, or of 1 if that is more: real calls take time that the model omits
NORMAL_95 = 1.96


@dataclass(frozen=True)
class Case:
    title: str
    experiment: Outage | Traffic
    metrics: list[str]
    runs: int
    stagger_s: float  # between the starts of its runs, which keeps the rig's own load low
    collapses: bool | None = None  # what every real run must do, whatever fibsim predicts


SMALL = Service(workers=2, service_time_s=0.1, queue=30)
CANCELLING = dataclasses.replace(SMALL, cancel_on_timeout=True)
FIXED = ("fixed:base=2s,jitter=full", tenacity.wait_random(0, 2))
RECOVERY = ["retries", "lag", "recovered_99"]
STEADY = ["success", "success_after", "amplification", "collapsed"]
CASES = {
    "storm": Case("Three retries, through 20 s of 70% errors",
                  Traffic(None), STEADY, 5, 35, collapses=True),
    "budget": Case("The same with budget=10%", Traffic(10), STEADY, 5, 5, collapses=False),
    "backoff": Case("A fleet that backs off",
                    Outage(SMALL, "exponential:cap=30s,jitter=full",
                           tenacity.wait_random_exponential(max=30), slowdown=5), RECOVERY, 20, 6),
    "fixed": Case("A fleet on a fixed delay", Outage(SMALL, *FIXED), ["unfinished"], 3, 35),
    "abort": Case("The same with HAProxy's abortonclose",
                  Outage(CANCELLING, *FIXED, slowdown=5), RECOVERY, 5, 3),
}
SHORT = ["storm", "budget"]


@dataclass(frozen=True)
class Prediction:
    mean: float
    deviation: float  # of one run

    def allows(self, real: list[float]) -> bool:
        chance = STANDARD_ERRORS * self.deviation / math.sqrt(len(real))
        return abs(statistics.fmean(real) - self.mean) <= chance + OVERHEAD * max(1, self.mean)


def predict(fibsim: Path, case: Case) -> dict[str, Prediction]:
    command = [str(fibsim), *case.experiment.command(), "--csv"]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"{shlex.join(command)} exited {result.returncode}")
    predictions = {}
    for row in csv.DictReader(result.stdout.splitlines()):
        if row["metric"] in case.metrics:
            width = float(row["ci_high"] or 0) - float(row["ci_low"] or 0)
            deviation = width / 2 / NORMAL_95 * math.sqrt(int(row["runs"]))
            predictions[row["metric"]] = Prediction(float(row["mean"]), deviation)
    return predictions


def report(case: Case, runs: list[dict[str, float]], predictions: dict[str, Prediction]) -> bool:
    print(f"\n{case.title} (runs: {len(runs)})\n  fibsim {shlex.join(case.experiment.command())}")
    print(f"  {'':14}{'real':>8}{'± 2 s.e.':>10}{'fibsim':>9}")
    passed = True
    for metric in case.metrics:
        real = [float(run[metric]) for run in runs]
        has_error = len(real) > 1 and math.inf not in real
        error = f"{2 * statistics.stdev(real) / math.sqrt(len(real)):.3f}" if has_error else ""
        agrees = predictions[metric].allows(real)
        if metric == "collapsed":
            agrees = agrees and all(value == case.collapses for value in real)
        print(f"  {metric:14}{statistics.fmean(real):8.3f}{error:>10}"
              f"{predictions[metric].mean:9.3f}{'' if agrees else '  FAILED'}", flush=True)
        passed = passed and agrees
    return passed


async def watch_timers(lateness_s: list[float]) -> None:
    """Until it is cancelled. A late timer lengthens each call's service, and so lowers capacity."""
    while True:
        due = time.monotonic() + 0.1
        await asyncio.sleep(0.1)
        lateness_s.append(time.monotonic() - due)


async def check(case: Case, count: int, predictions: dict[str, Prediction]) -> bool:
    async def run(index: int) -> dict[str, float]:
        await asyncio.sleep(index * case.stagger_s)
        return await case.experiment.run()

    lateness_s: list[float] = []
    watch = asyncio.create_task(watch_timers(lateness_s))
    runs = await asyncio.gather(*map(run, range(count)))
    watch.cancel()
    passed = report(case, runs, predictions)
    print(f"  Timers were {1000 * statistics.fmean(lateness_s):.1f} ms late on average.")
    return passed


async def check_all(predicted: list[tuple[Case, dict[str, Prediction]]], is_short: bool) -> bool:
    if is_short:
        passed = await asyncio.gather(*(check(case, 1, figures) for case, figures in predicted))
    else:
        passed = [await check(case, case.runs, figures) for case, figures in predicted]
    print("\nReal parts and fibsim agree." if all(passed) else
          "\nReal parts and fibsim DISAGREE. If timers were over 5 ms late, the machine was too "
          "busy to tell; rerun on a quiet one.")
    return all(passed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--short", action="store_true",
                        help=f"one run a case, side by side; {' and '.join(SHORT)} by default")
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"cannot run {', '.join(unknown)}; choose from {', '.join(CASES)}")

    cases = [CASES[name] for name in options.cases or (SHORT if options.short else CASES)]
    # First, since the simulator would take the processor from the real parts.
    predicted = [(case, predict(options.build / "bin/fibsim", case)) for case in cases]
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        return 0 if asyncio.run(check_all(predicted, options.short)) else 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
