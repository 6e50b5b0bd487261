"""Runs what `fibsim export` prints, unedited, in real clients, and holds them to libfibretry.

    make check-clients ARGS='--seed 7 tenacity curl'
"""

import argparse
import csv
import dataclasses
import random
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import compare
import library
import policies
import run_cenkalti
import run_curl
import run_grpc
import run_p_retry
import run_tenacity
import safety
import shared_rules
from cases import Case, Client

# The fewest different policies that each must run as they were asked for, and in all. An export
# that refused everything, or gave one nearest policy for all, would otherwise pass.
CLIENTS = [
    (run_tenacity.CLIENT, 60, 100),
    (run_p_retry.CLIENT, 10, 100),
    (run_cenkalti.CLIENT, 60, 100),
    *([(run_cenkalti.CLIENT_V5, 60, 100)] if run_cenkalti.SOURCES[5].exists() else []),
    (run_grpc.CLIENT, 3, 15),
    (run_curl.CLIENT, 3, 10),
]
HISTORY = "docs/examples/invented-incidents.csv"
REAL_CLOCK_TRIES = 3  # a busy machine makes a run late now and then; a fault shows every time


class Checker:
    def __init__(self, options: argparse.Namespace) -> None:
        self.program = str(options.build / "bin/fibsim")
        self.folder = options.build.resolve() / "clients"
        self.library = library.load(options.library)
        self.seed = options.seed

    def fibsim(self, *words: str, may_refuse: bool = False) -> subprocess.CompletedProcess[str]:
        result = subprocess.run([self.program, *words], capture_output=True, text=True)
        if result.returncode != 0 and not (may_refuse and result.returncode == 2):
            sys.exit(f"{shlex.join(result.args)} exited {result.returncode}: {result.stderr}")
        return result

    def export(self, target: str, spec: str, attempt_time: float,
               max_time: float | None = None) -> Case:
        options = ["--to", target, "--idempotent"]
        options += ["--attempt-time", f"{attempt_time}"] if attempt_time else []
        options += ["--max-time", f"{max_time}"] if max_time else []
        result = self.fibsim("export", spec, *options, may_refuse=True)
        is_nearest = result.returncode != 0
        if is_nearest:
            result = self.fibsim("export", spec, *options, "--nearest")
            nearest = re.search(r"Nearest: (\S+)$", result.stderr, re.MULTILINE)
            if not nearest:
                sys.exit(f"{shlex.join(result.args)} did not name the nearest policy")
            spec = nearest[1]
            self.fibsim("export", spec, *options)  # which must be accepted as it is
        return Case(spec, result.stdout, attempt_time, shlex.join(result.args), max_time, is_nearest)

    def advised(self, target: str) -> Case:
        """From incidents to settings."""
        advice = self.fibsim("advise", "--history", HISTORY, "--attempt-time", "2s",
                             "--failure-rate", "2%", "--max-time", "30s", "--for", target,
                             "--idempotent", "--csv")
        rows = csv.DictReader(advice.stdout.splitlines())
        [spec] = [row["policy"] for row in rows if row["kind"] == "recommended"]
        case = self.export(target, spec, 2, 30)
        if case.is_nearest:
            sys.exit(f"export refuses {spec}, which advise recommends for {target}")
        return case

    def failures(self, client: Client, cases: list[Case]) -> dict[Case, str]:
        """The first fault of each case that has one."""
        folder = self.folder / client.target
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        found = {}
        for case, runs in zip(cases, client.run(cases, client.runs, folder), strict=True):
            policy = library.Policy(self.library, case.spec)
            if fault := next(compare.faults(client, case, policy, runs), None):
                found[case] = fault
        return found

    def check(self, client: Client, least_exact: int, least: int) -> bool:
        draw = policies.for_real_clock if client.lateness else policies.for_fake_clock
        rng = random.Random(self.seed)
        drawn = [*draw(rng), *(policies.with_max_time(rng) if client.knows_next_wait else [])]
        cases = list(filter(client.can_run, (self.export(client.target, *row) for row in drawn)))
        exact = len({case.spec for case in cases if not case.is_nearest})
        total = len({case.spec for case in cases})
        cases.append(self.advised(client.target))
        # A time limit must also hold if attempts fail at once.
        cases += [dataclasses.replace(case, attempt_time=0) for case in cases if case.max_time]

        failures = self.failures(client, cases)
        for _ in range(1, REAL_CLOCK_TRIES):
            if failures and client.lateness:
                failures = self.failures(client, list(failures))

        lines = [f"  {case.command}\n    {fault}" for case, fault in failures.items()]
        lines += [f"  {fault}" for fault in safety.faults(
            client.target, self.program, self.folder / client.target / "safety")]
        if exact < least_exact or total < least:
            lines.append(f"  too few policies: {least} are needed, {least_exact} as asked")
        print("\n".join([
            f"{client.target}: {'FAILED' if lines else 'ok'}, on {total} policies ({exact} as "
            f"asked, {total - exact} nearest), the advice for 30 s and real failures",
            *lines]), flush=True)
        return not lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--library", required=True, help="the shared libfibretry")
    parser.add_argument("--seed", type=int, default=1, help="picks the policies")
    parser.add_argument("targets", nargs="*", help="all by default")
    options = parser.parse_args()
    known = [client.target for client, *_ in CLIENTS] + list(shared_rules.RULES)
    if unknown := set(options.targets) - set(known):
        parser.error(f"cannot run {', '.join(unknown)}; choose from {', '.join(known)}")

    checker = Checker(options)
    chosen = [row for row in CLIENTS if row[0].target in (options.targets or known)]
    # Fake clocks keep the processor busy, so they go first. Real ones mostly wait, side by side.
    passed = [checker.check(*row) for row in chosen if not row[0].lateness]
    passed += [shared_rules.check(name, checker.library, checker.seed, checker.folder)
               for name in shared_rules.RULES if name in (options.targets or known)]
    with ThreadPoolExecutor() as pool:
        passed += pool.map(lambda row: checker.check(*row), [r for r in chosen if r[0].lateness])
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
