"""Runs curl with exported options, against a loopback server.

The server answers 503 at once. Where attempts are to take time, it stays silent for a second
longer than that, so that curl's own timeout has to end each one.
"""

import asyncio
import contextlib
import re
import shlex
import subprocess
import time
from pathlib import Path

from cases import MOST_CALLS, Case, Client, Run


def takes_fractions() -> bool:
    version = subprocess.check_output(["curl", "--version"], text=True).split()[1]
    return [int(part) for part in version.split(".")[:2]] >= [8, 16]


def can_run(case: Case) -> bool:
    return not re.search(r"--retry-delay \d+\.", case.text) or takes_fractions()


async def call(case: Case, head_start: float, folder: Path) -> Run:
    attempts: list[tuple[float, float]] = []

    async def fail(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        start = time.monotonic()
        await reader.readuntil(b"\r\n\r\n")
        if case.attempt_time:
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(reader.read(), case.attempt_time + 1)
        attempts.append((start, time.monotonic()))
        status = b"503 Service Unavailable" if len(attempts) < MOST_CALLS else b"200 OK"
        writer.write(b"HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % status)
        writer.close()

    await asyncio.sleep(head_start)
    async with await asyncio.start_server(fail, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        command = ["curl", "--disable", "--silent", "--noproxy", "*", *shlex.split(case.text), url]
        curl = await asyncio.create_subprocess_exec(*command, cwd=folder, stdout=subprocess.DEVNULL)
        await curl.wait()
        end = time.monotonic()
        await asyncio.sleep(0.2)  # for the server to see the last attempt end
    return Run(attempts, end)


def run(cases: list[Case], runs: int, folder: Path) -> list[list[Run]]:
    async def run_all() -> list[list[Run]]:
        return await asyncio.gather(*(
            asyncio.gather(*(call(case, 0.05 * i, folder) for _ in range(runs)))
            for i, case in enumerate(cases)))

    return asyncio.run(run_all())


# It has no jitter, so one run tells all. The server sees a timeout a little after curl does.
CLIENT = Client("curl", run, runs=1, rounding=0.05, lateness=0.2, can_run=can_run)
