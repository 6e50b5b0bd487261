"""Runs exported service configs in gRPC's C core, against a loopback server that is UNAVAILABLE."""

import asyncio
import time
from pathlib import Path

import grpc

from cases import Case, Client, Run


async def run_case(case: Case, runs: int, head_start: float) -> list[Run]:
    attempts: list[list[tuple[float, float]]] = [[] for _ in range(runs)]

    async def fail(request: bytes, context: grpc.aio.ServicerContext) -> None:
        start = time.monotonic()
        try:
            await asyncio.sleep(case.attempt_time)
        finally:  # the call's deadline may cancel it
            attempts[int(request)].append((start, time.monotonic()))
        await context.abort(grpc.StatusCode.UNAVAILABLE)

    async def call(channel: grpc.aio.Channel, index: int) -> Run:
        await asyncio.sleep(head_start + index * 0.05)  # calls in step would queue for the server
        try:
            await channel.unary_unary("/any.Service/Method")(b"%d" % index)
        except grpc.aio.AioRpcError as error:
            if error.code().name not in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
                raise
        return Run(attempts[index], time.monotonic())

    methods = {"Method": grpc.unary_unary_rpc_method_handler(fail)}
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler("any.Service", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    options = [("grpc.service_config", case.text), ("grpc.enable_http_proxy", 0)]
    try:
        async with grpc.aio.insecure_channel(f"ipv4:127.0.0.1:{port}", options) as channel:
            return await asyncio.gather(*(call(channel, index) for index in range(runs)))
    finally:
        await server.stop(None)


def run(cases: list[Case], runs: int, _folder: Path) -> list[list[Run]]:
    async def run_all() -> list[list[Run]]:
        return await asyncio.gather(
            *(run_case(case, runs, 0.05 * i / len(cases)) for i, case in enumerate(cases)))

    return asyncio.run(run_all())


# Version 1.51 does not jitter the first delay, which is still within its window.
CLIENT = Client("grpc", run, runs=60, rounding=0.005, lateness=0.2, first_jittered=2)
