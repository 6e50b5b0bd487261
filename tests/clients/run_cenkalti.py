"""Builds the exported Go files, a package each, into one program with cenkalti.go, and runs it."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

from cases import MOST_CALLS, Case, Client, Run

# Debian 12 has only version 4. To run version 5 too, set CENKALTI_V5 to a folder with its source.
DEBIAN = Path("/usr/share/gocode/src/github.com/cenkalti/backoff")
SOURCES = {4: DEBIAN, 5: Path(os.environ.get("CENKALTI_V5", DEBIAN / "v5"))}


def build(folder: Path, version: int, *flags: str) -> None:
    """Makes the program `check` of the Go files in a folder."""
    module = f"github.com/cenkalti/backoff/v{version}"
    (folder / "go.mod").write_text(
        f"module check\ngo {1.19 if version == 4 else 1.23}\nrequire {module} v{version}.0.0\n"
        f"replace {module} => {SOURCES[version]}\n")
    cache = next(parent for parent in folder.parents if parent.name == "clients")
    settings = {"GOPROXY": "off", "GOFLAGS": "-buildvcs=false", "CGO_ENABLED": "0",
                "GOCACHE": str(cache / "go-cache"), "GOPATH": str(cache / "go")}
    subprocess.run(["go", "build", *flags, "-o", "check"],
                   cwd=folder, env=os.environ | settings, check=True)


def write_program(cases: list[Case], runs: int, folder: Path) -> None:
    imports = rows = ""
    for index, case in enumerate(cases):
        name = f"policy{index}"
        (folder / name).mkdir()
        (folder / name / "policy.go").write_text(case.text)
        imports += f'import {name} "check/{name}"\n'
        rows += f"{{{name}.Retry, {round(case.attempt_time * 1e9)}}},\n"
    (folder / "cases.go").write_text(
        f"package main\n{imports}const runs, mostCalls = {runs}, {MOST_CALLS}\n"
        f"var cases = []testCase{{\n{rows}}}\n")
    shutil.copy(Path(__file__).with_name("cenkalti.go"), folder)


def run(version: int, cases: list[Case], runs: int, folder: Path) -> list[list[Run]]:
    write_program(cases, runs, folder)
    build(folder, version, "-tags=faketime")
    subprocess.run(["./check"], cwd=folder, env={"GOMAXPROCS": "1", "GOGC": "off"},
                   check=True, timeout=300)
    results = json.loads((folder / "runs.json").read_text())
    return [[Run(**run) for run in case] for case in results]


CLIENT = Client("cenkalti", partial(run, 4), runs=200, rounding=1e-5, knows_next_wait=True)
CLIENT_V5 = replace(CLIENT, target="cenkalti-v5", run=partial(run, 5))
