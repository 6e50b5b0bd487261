"""A real service on loopback: HAProxy's queue before a server with exponential service times."""

import asyncio
import contextlib
import random
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from typing import AsyncIterator, Callable

LOOPBACK = "127.0.0.1"
LONGEST_RUN_S = 600  # HAProxy is ended then, even if the rig has been killed

CONFIG = """
global
    maxconn 400
    nbthread 1
defaults
    mode http
    retries 0
    timeout connect 5s
    timeout client 1m
    timeout server 1m
    timeout queue 1m
    {abort_option} abortonclose
frontend clients
    bind fd@{listener}
    http-request deny deny_status 503 if {{ path /down }}
    default_backend service
backend service
    http-request deny deny_status 503 if {{ queue(service) ge {queue} }}
    server workers {address}:{port} maxconn {workers}
"""


@dataclass(frozen=True)
class Service:
    workers: int
    service_time_s: float
    queue: int
    cancel_on_timeout: bool = False

    def options(self) -> list[str]:
        """The same service, for fibsim."""
        return (f"--workers {self.workers} --service-time {self.service_time_s} "
                f"--queue {self.queue}").split() + ["--cancel-on-timeout"] * self.cancel_on_timeout


async def call(port: int, timeout_s: float, path: str = "/") -> None:
    """One attempt. It raises OSError if it is refused, fails or times out."""
    async with asyncio.timeout(timeout_s):
        reader, writer = await asyncio.open_connection(LOOPBACK, port)
        with contextlib.closing(writer):
            writer.write(f"GET {path} HTTP/1.1\r\nhost: rig\r\n\r\n".encode())
            if b" 200 " not in await reader.readline():
                raise ConnectionError


async def sleep_until(moment: float) -> None:
    await asyncio.sleep(moment - time.monotonic())


@contextlib.asynccontextmanager
async def running(service: Service, failure_rate: Callable[[], float]) -> AsyncIterator[int]:
    """Gives HAProxy's port. The failure rate is read when a call's service starts."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.IncompleteReadError):
            await reader.readuntil(b"\r\n\r\n")
            status = b"500 Error" if random.random() < failure_rate() else b"200 OK"
            await asyncio.sleep(random.expovariate(1 / service.service_time_s))
            writer.write(b"HTTP/1.1 %s\r\ncontent-length: 0\r\nconnection: close\r\n\r\n" % status)

    with (contextlib.closing(await asyncio.start_server(serve, LOOPBACK, 0)) as server,
          socket.create_server((LOOPBACK, 0), backlog=1024) as listener,
          tempfile.NamedTemporaryFile("w", suffix=".cfg") as config):
        config.write(CONFIG.format(
            abort_option="option" if service.cancel_on_timeout else "no option",
            listener=listener.fileno(), queue=service.queue, workers=service.workers,
            address=LOOPBACK, port=server.sockets[0].getsockname()[1]))
        config.flush()
        command = ["timeout", str(LONGEST_RUN_S), "/usr/sbin/haproxy", "-db", "-f", config.name]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL,
                              pass_fds=[listener.fileno()]) as proxy:
            try:
                port: int = listener.getsockname()[1]
                await call(port, 30)  # which waits in the listener's backlog until HAProxy is up
                config.close()
                yield port
            finally:
                proxy.terminate()
