"""Runs exported modules in p-retry, through p_retry.mjs."""

import json
import shutil
import subprocess
from pathlib import Path

from cases import MOST_CALLS, Case, Client, Run


def run(cases: list[Case], runs: int, folder: Path) -> list[list[Run]]:
    for index, case in enumerate(cases):
        (folder / f"policy{index}.mjs").write_text(case.text)
    # From there, Node finds the node_modules in the folder above.
    driver = shutil.copy(Path(__file__).with_name("p_retry.mjs"), folder)
    job = {"attemptTimes": [c.attempt_time for c in cases], "runs": runs, "mostCalls": MOST_CALLS}
    output = subprocess.check_output(["node", driver, json.dumps(job)], timeout=300)
    return [[Run(**run) for run in case] for case in json.loads(output)]


CLIENT = Client("p-retry", run, runs=200, rounding=0.001)
