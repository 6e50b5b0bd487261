"""Feeds the same outcomes to libfibretry's budgets and breaker, and to the clients that they copy.

Requests come one after another. Each has a script, which is how its attempts end for as long as it
makes them. Ours and the real client must make the same number of calls in every request.
"""

import ctypes as c
import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator
from unittest import mock

import botocore.awsrequest
import botocore.config
import botocore.exceptions
import botocore.session
import grpc

import library
from library import Outcome

Script = list[Outcome]
RETRIES = 3
REQUESTS = 1500


@dataclass(frozen=True)
class Setting:
    keys: str  # of our spec
    real: dict[str, float]  # the same, in the client's terms


def draw_scripts(rng: random.Random, failures: list[Outcome]) -> list[Script]:
    """Spells of health, trouble and outage, which empty a budget and fill it again."""
    scripts: list[Script] = []
    while len(scripts) < REQUESTS:
        chance = rng.choice([0, 0.05, 0.2, 0.5, 1])
        for _ in range(rng.randint(10, 100)):
            scripts.append([rng.choice(failures) if rng.random() < chance else Outcome.SUCCEEDED
                            for _ in range(RETRIES + 1)])
    return scripts


class Service:
    """Answers each call from the script of the request under way."""

    def __init__(self) -> None:
        self.calls: list[int] = []
        self.script: Script = []

    def requests(self, scripts: list[Script]) -> Iterator[None]:
        for self.script in scripts:
            self.calls.append(0)
            yield

    def answer(self) -> Outcome:
        self.calls[-1] += 1
        return self.script[self.calls[-1] - 1]


def run_grpc(real: dict[str, float], scripts: list[Script], _folder: Path) -> list[int]:
    """gRPC's C core, against a loopback server."""
    service = Service()
    codes = {Outcome.TRY_AGAIN: grpc.StatusCode.UNAVAILABLE,
             Outcome.FAILED: grpc.StatusCode.NOT_FOUND}

    def serve(_request: bytes, context: grpc.ServicerContext) -> bytes:
        if code := codes.get(service.answer()):
            context.abort(code, "scripted")
        return b""

    methods = {"Method": grpc.unary_unary_rpc_method_handler(serve)}
    server = grpc.server(ThreadPoolExecutor(1),
                         [grpc.method_handlers_generic_handler("any.Service", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    policy = {"maxAttempts": RETRIES + 1, "initialBackoff": "0.001s", "maxBackoff": "0.001s",
              "backoffMultiplier": 1, "retryableStatusCodes": ["UNAVAILABLE"]}
    config = {"methodConfig": [{"name": [{}], "retryPolicy": policy}], "retryThrottling": real}
    options = [("grpc.service_config", json.dumps(config)), ("grpc.enable_http_proxy", 0)]
    try:
        with grpc.insecure_channel(f"ipv4:127.0.0.1:{port}", options) as channel:
            for _ in service.requests(scripts):
                try:
                    channel.unary_unary("/any.Service/Method")(b"", timeout=60)
                except grpc.RpcError as error:
                    if error.code() not in codes.values():
                        raise
    finally:
        server.stop(None)
    return service.calls


def run_botocore(_real: dict[str, float], scripts: list[Script], _folder: Path) -> list[int]:
    """A whole client in standard mode. A hook answers its requests, so none is sent."""
    service = Service()
    answers = {Outcome.SUCCEEDED: (200, ""), Outcome.TRY_AGAIN: (503, "ServiceUnavailable"),
               Outcome.THROTTLED: (400, "ThrottlingException"), Outcome.FAILED: (404, "NotFound")}

    def send(request: botocore.awsrequest.AWSPreparedRequest,
             **_: Any) -> botocore.awsrequest.AWSResponse:
        outcome = service.answer()
        if outcome == Outcome.TIMED_OUT:
            raise botocore.exceptions.ReadTimeoutError(endpoint_url=request.url)
        status, code = answers[outcome]
        body = mock.Mock(stream=lambda: [json.dumps({"__type": code}).encode()])
        return botocore.awsrequest.AWSResponse(request.url, status, {}, body)

    session = botocore.session.Session()
    for name in ("config_file", "credentials_file"):
        session.set_config_variable(name, os.devnull)
    config = botocore.config.Config(signature_version=botocore.UNSIGNED, defaults_mode="legacy",
                                    retries={"mode": "standard", "max_attempts": RETRIES})
    client = session.create_client("kinesis", "us-east-1", endpoint_url="http://mock.invalid",
                                   config=config)
    client.meta.events.register("before-send", send)
    with mock.patch("botocore.endpoint.time"):
        for _ in service.requests(scripts):
            try:
                client.list_streams()
            except (botocore.exceptions.ClientError, botocore.exceptions.ReadTimeoutError):
                pass
    return service.calls


def run_cockatiel(real: dict[str, float], scripts: list[Script], folder: Path) -> list[int]:
    # From there, Node finds the node_modules beside it.
    driver = shutil.copy(Path(__file__).with_name("cockatiel_breaker.mjs"), folder)
    fails = [[outcome != Outcome.SUCCEEDED for outcome in script] for script in scripts]
    job = json.dumps({**real, "retries": RETRIES, "scripts": fails})
    return json.loads(subprocess.check_output(["node", driver], input=job, text=True, timeout=300))


def breaker(percent: int, window: int, seconds: int) -> Setting:
    """cockatiel opens above its threshold, and we open at ours."""
    failures = -(-percent * window // 100)
    return Setting(f"breaker={percent}%,breaker-window={window},breaker-open={seconds}s",
                   {"threshold": (failures - 0.5) / window, "size": window, "openMs": seconds * 1000})


Runner = Callable[[dict[str, float], list[Script], Path], list[int]]
RULES: dict[str, tuple[Runner, list[Outcome], list[Setting]]] = {
    "grpc-throttling": (run_grpc, [Outcome.TRY_AGAIN] * 9 + [Outcome.FAILED], [
        Setting("budget=grpc", {"maxTokens": 10, "tokenRatio": 0.1}),
        Setting("budget=grpc,burst=25,token-ratio=0.3", {"maxTokens": 25, "tokenRatio": 0.3})]),
    "botocore-quota": (run_botocore, [Outcome.TRY_AGAIN, Outcome.TIMED_OUT, Outcome.THROTTLED] * 3
                       + [Outcome.FAILED], [Setting("budget=aws", {})]),
    "cockatiel-breaker": (run_cockatiel, [Outcome.TRY_AGAIN],
                          [breaker(50, 100, 5), breaker(30, 7, 20), breaker(100, 5, 1)]),
}


def check(name: str, fibretry: c.CDLL, seed: int, folder: Path) -> bool:
    run, failures, settings = RULES[name]
    rng = random.Random(seed)
    faults, requests, refused = [], 0, 0
    for setting in settings:
        scripts = draw_scripts(rng, failures)
        free, ours = (library.Policy(fibretry, f"fixed:base=0,retries={RETRIES}{keys}").follow(scripts)
                      for keys in ("", f",{setting.keys}"))
        real = run(setting.real, scripts, folder)
        for index, (expected, made) in enumerate(zip(ours, real, strict=True)):
            if expected != made:
                faults.append(f"{setting.keys}: request {index} made {made} calls, not {expected}")
                break
        if ours == free:
            faults.append(f"{setting.keys}: nothing was refused, so nothing was compared")
        requests += len(scripts)
        refused += sum(limited < allowed for limited, allowed in zip(ours, free))
    print("\n  ".join([f"{name}: {'FAILED' if faults else 'ok'}, on {requests} requests "
                       f"({refused} cut short)", *faults]), flush=True)
    return not faults
