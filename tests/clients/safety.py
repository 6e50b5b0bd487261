"""Meets each export with real failures from a loopback server: what does it repeat, and when?

Only counts and lower bounds on time are tight, so a busy machine does not fail it.
"""

import contextlib
import email.utils
import re
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Callable, Iterator

import grpc

import run_cenkalti
import run_curl

BODY = b"0123456789" * 12000
PATIENCE = 15  # seconds that the server hangs, far beyond every limit here

Export = Callable[..., subprocess.CompletedProcess[str]]  # of a spec and options


class Handler(BaseHTTPRequestHandler):
    """Does as its path says. /429, /date, /cut and /short fail only the first call."""

    server: "Server"

    def answer(self, status: int, retry_after: str = "", sent: int = len(BODY)) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(BODY)))
        if retry_after:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(BODY[:sent])

    def do_GET(self) -> None:
        self.server.calls.append(time.monotonic())
        path, is_first = self.path[1:], len(self.server.calls) == 1
        if path in ("404", "500", "503"):
            self.answer(int(path))
        elif path == "429" and is_first:
            self.answer(429, "1")
        elif path == "date" and is_first:
            self.answer(503, email.utils.formatdate(time.time() + 2, usegmt=True))
        elif path == "hour":
            self.answer(429, "3600")
        elif path == "cut" and is_first:
            self.answer(200, sent=50000)
            self.server.ended.wait(PATIENCE)
        elif path == "short" and is_first:
            self.answer(200, sent=50000)
        elif path == "hang":
            self.server.ended.wait(PATIENCE)
        elif path != "drop":
            self.answer(200)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls: list[float] = []
        self.ended = threading.Event()


def visit(command: list[str], path: str, folder: Path) -> tuple[int, list[float], float]:
    """The command's exit status, when each call came, and how long after the first it ended."""
    with Server() as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            result = subprocess.run([*command, f"http://127.0.0.1:{server.server_port}/{path}"],
                                    cwd=folder, capture_output=True, timeout=4 * PATIENCE)
            taken = time.monotonic() - server.calls[0] if server.calls else 0
        finally:
            server.ended.set()
            server.shutdown()
    return result.returncode, server.calls, taken


@dataclass(frozen=True)
class Expected:
    path: str
    calls: int
    succeeds: bool = False
    least_gap: float = 0.1  # between two calls


POLICY = "fixed:base=100ms,retries=2,timeout=1500ms,max-time=12s"
OF_WRAPPERS = {
    POLICY: [
        Expected("ok", 1, succeeds=True), Expected("404", 1), Expected("500", 1),
        Expected("bug", 1), Expected("503", 3), Expected("drop", 3), Expected("hour", 1),
        Expected("hang", 3, least_gap=1), Expected("429", 2, succeeds=True, least_gap=1),
        Expected("date", 2, succeeds=True, least_gap=1),
    ],
    "fixed:base=100ms,max-time=1500ms": [Expected("hang", 1)],
}

GET_PY = """
import sys, urllib.request
from policy import attempt_timeout, retry_policy

@retry_policy
def get(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.open(url, None, attempt_timeout()).read()
    if url.endswith("/bug"):
        raise TypeError

get(sys.argv[1])
"""

GET_MJS = """
import {withRetries} from './policy.mjs';

const url = process.argv[2];
const response = await withRetries(async signal => {
  const response = await fetch(url, {signal});
  return url.endsWith('/bug') ? response.no.such : response;
});
process.exit(response.ok ? 0 : 1);
"""


def wrap(target: str, text: str, folder: Path) -> list[str]:
    """A command that gets the URL after it, under the exported policy."""
    if target == "tenacity":
        (folder / "policy.py").write_text(text)
        return [sys.executable, "-B", "-c", GET_PY]
    if target == "p-retry":
        (folder / "policy.mjs").write_text(text)
        (folder / "get.mjs").write_text(GET_MJS)
        return ["node", "get.mjs"]
    (folder / "policy").mkdir(exist_ok=True)
    (folder / "policy/policy.go").write_text(text)
    shutil.copy(Path(__file__).with_name("get.go"), folder)
    run_cenkalti.build(folder, 5 if target == "cenkalti-v5" else 4)
    return ["./check"]


def wrapper_faults(target: str, export: Export, folder: Path) -> Iterator[str]:
    for spec, table in OF_WRAPPERS.items():
        command = wrap(target, export(spec).stdout, folder)
        if target == "tenacity" and spec == POLICY:  # the other two programs read no body
            table = [*table, Expected("short", 2, succeeds=True)]
        for expected in table:
            status, calls, taken = visit(command, expected.path, folder)
            gap = min((b - a for a, b in zip(calls, calls[1:])), default=expected.least_gap)
            if (len(calls) != expected.calls or (status == 0) != expected.succeeds
                    or gap < expected.least_gap or taken > PATIENCE / 2):
                yield (f"{spec}: {len(calls)} calls {gap:.2f} s apart, and exit {status} after "
                       f"{taken:.2f} s, against {expected}")


def curl_faults(export: Export, folder: Path) -> Iterator[str]:
    def curl(spec: str, *words: str) -> list[str]:
        options = shlex.split(export(spec, "--idempotent").stdout)
        return ["curl", "--disable", "--silent", "--noproxy", "*", *options, *words]

    spec = "fixed:base=1s,retries=2,timeout=1s"
    if len(visit(curl(spec, "--data", "x"), "hang", folder)[1]) != 3:
        yield "no longer repeats a POST that timed out, so --idempotent may be needless"
    if export(spec).returncode != 2:
        yield "repeats a POST that timed out, yet was exported without --idempotent"
    status, calls, _ = visit(curl(spec), "cut", folder)
    if status != 0 or len(calls) != 2 or (folder / "curl-response.body").read_bytes() != BODY:
        yield "did not give the whole body, once, after an attempt that was cut short"
    status, calls, _ = visit(curl("fixed:base=250ms,retries=2"), "503", folder)
    if len(calls) != (3 if run_curl.takes_fractions() else 0):
        yield f"made {len(calls)} calls with a delay of 0.25 s, which older versions must reject"


def grpc_reconnect_faults(export: Export) -> Iterator[str]:
    """Without max-time, the channel's options must let the last retry, at about 8.6 s, through."""
    exported = export("fixed:base=2150ms,jitter=20%,retries=4", "--idempotent")
    options = [(name, int(ms)) for name, ms in re.findall(r"(grpc\.\w+)=(\d+)", exported.stderr)]
    options += [("grpc.service_config", exported.stdout), ("grpc.enable_http_proxy", 0)]
    handler = grpc.unary_unary_rpc_method_handler(lambda request, context: b"")
    server = grpc.server(ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler(
        "shop.Stock", {"Count": handler})])
    with socket.socket() as closed:
        closed.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with grpc.insecure_channel(f"ipv4:{address}", options) as channel:
            late = channel.unary_unary("/shop.Stock/Count").future(b"")
            time.sleep(6.1)
            server.add_insecure_port(address)
            server.start()
            if late.exception():
                yield "without max-time, never reached a server whose port opened after 6.1 s"
    server.stop(None)


def grpc_faults(export: Export) -> Iterator[str]:
    yield from grpc_reconnect_faults(export)
    calls: list[bytes] = []

    def serve(request: bytes, context: grpc.ServicerContext) -> bytes:
        calls.append(request)
        if request != b"late":
            context.abort(grpc.StatusCode.UNAVAILABLE, "")
        return b""

    handler = grpc.unary_unary_rpc_method_handler(serve)
    server = grpc.server(ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler(
        "shop.Stock", {"Count": handler, "Buy": handler})])
    config = export("fixed:base=100ms,jitter=20%,retries=4,max-time=20s,budget=grpc,burst=12",
                    "--method", "shop.Stock/Count").stdout
    with socket.socket() as closed:  # holds the port, and refuses connections
        closed.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        options = [("grpc.service_config", config), ("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(f"ipv4:{address}", options) as channel:
            late = channel.unary_unary("/shop.Stock/Count").future(b"late")
            time.sleep(3.1)
            server.add_insecure_port(address)
            server.start()
            if late.exception():
                yield "never reached a server whose port opened after 3.1 s"
            # Five failures leave 7 of the 12 tokens, and the sixth leaves no more than half.
            for method, expected in [("Buy", 1), ("Count", 5), ("Count", 1)]:
                calls.clear()
                channel.unary_unary(f"/shop.Stock/{method}").future(b"").exception()
                if len(calls) != expected:
                    yield f"called {method} {len(calls)} times, not {expected}"
    server.stop(None)


def faults(target: str, fibsim: str, folder: Path) -> Iterator[str]:
    def export(*words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([fibsim, "export", "--to", target, *words],
                              capture_output=True, text=True)

    folder.mkdir()
    if target == "grpc":
        return grpc_faults(export)
    return curl_faults(export, folder) if target == "curl" else wrapper_faults(target, export, folder)
