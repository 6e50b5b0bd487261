"""Builds the exported Go files, a package each, into one program with cenkalti.go, and runs it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from cases import MOST_CALLS, Case, Client, Run

GO_MOD = """module check
go 1.19
require github.com/cenkalti/backoff/v4 v4.0.0
replace github.com/cenkalti/backoff/v4 => /usr/share/gocode/src/github.com/cenkalti/backoff
"""


def write_program(cases: list[Case], runs: int, folder: Path) -> None:
    imports = rows = ""
    for index, case in enumerate(cases):
        name = f"policy{index}"
        (folder / name).mkdir()
        (folder / name / "policy.go").write_text(case.text)
        imports += f'import {name} "check/{name}"\n'
        rows += f"{{{name}.NewBackOff, {round(case.attempt_time * 1e9)}}},\n"
    (folder / "cases.go").write_text(
        f"package main\n{imports}const runs, mostCalls = {runs}, {MOST_CALLS}\n"
        f"var cases = []testCase{{\n{rows}}}\n")
    (folder / "go.mod").write_text(GO_MOD)
    shutil.copy(Path(__file__).with_name("cenkalti.go"), folder)


def run(cases: list[Case], runs: int, folder: Path) -> list[list[Run]]:
    write_program(cases, runs, folder)
    settings = {"GOPROXY": "off", "GOFLAGS": "-buildvcs=false", "CGO_ENABLED": "0",
                "GOCACHE": str(folder.parent / "go-cache"), "GOPATH": str(folder.parent / "go")}
    subprocess.run(["go", "build", "-tags=faketime", "-o", "check"],
                   cwd=folder, env=os.environ | settings, check=True)
    subprocess.run(["./check"], cwd=folder, env={"GOMAXPROCS": "1", "GOGC": "off"},
                   check=True, timeout=300)
    results = json.loads((folder / "runs.json").read_text())
    return [[Run(**run) for run in case] for case in results]


CLIENT = Client("cenkalti", run, runs=200, rounding=1e-5)
