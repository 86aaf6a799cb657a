"""The scripted model: it calls the next tool whose result is missing from the history, or else answers.

It sees only the request, and never which contestant sent it. Like a real model, it can't use a record's
number until the request holds it, so it lists the customer's records first.
"""

import asyncio
import json
import re
import socket
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.request import urlopen
from uuid import uuid4

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from benchmarks.script import CONVERSATIONS, Turn
from benchmarks.shop import SERIAL, numbers_of

Json = dict[str, Any]

_TOKEN = re.compile(r"\s*(?:[A-Za-z]+|\d{1,3}|[一-鿿]{1,2}|\S)")
_TURNS = {
    SERIAL.sub("", turn.about(numbers_of(0)).say): turn
    for conversations in CONVERSATIONS.values()
    for turns in conversations
    for turn in turns
}


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str = "scripted"

    def take_tally(self) -> Counter[str]:
        """What was sent here since the last time: `calls`, `bytes`, `largest` and `not_offered`."""
        with urlopen(f"{self.url}/tally", data=b"") as response:
            return Counter(json.load(response))

    def set_delay(self, ms: int) -> None:
        """How long the model thinks before it streams its whole reply. At first it is instant."""
        urlopen(f"{self.url}/delay/{ms}", data=b"").close()


@dataclass(frozen=True)
class Provider:
    port: int

    def endpoint(self) -> Endpoint:
        """One with a tally and a delay of its own."""
        return Endpoint(f"http://127.0.0.1:{self.port}/{uuid4().hex}")


@contextmanager
def running_provider() -> Iterator[Provider]:
    """In a process of its own, so that its work is no contestant's."""
    command = [sys.executable, "-m", "benchmarks.provider"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield Provider(int(process.stdout.readline()))
        finally:
            process.kill()


def next_move(messages: list[Json]) -> str | tuple[str, dict[str, str]]:
    said = next(_text(message) for message in reversed(messages) if message["role"] == "user")
    history = json.dumps(messages)
    serial = SERIAL.search(history)
    turn = _TURNS[SERIAL.sub("", said)].about(numbers_of(int(serial[0]) if serial else 0))
    if turn.tool is None or _has_result(messages, turn):
        return turn.reply
    if any(number not in history for number in _numbers_in(turn)):
        return "query_recent_records", {}
    return turn.tool, turn.arguments


def _has_result(messages: list[Json], turn: Turn) -> bool:
    calls = {call["id"]: call["function"] for each in messages for call in each.get("tool_calls") or ()}
    wanted = [turn.finds] if turn.finds else _numbers_in(turn)
    for message in messages:
        call = calls.get(message.get("tool_call_id"))
        if call and call["name"] == turn.tool:
            is_same_call = json.loads(call["arguments"]) == turn.arguments
            if is_same_call or all(each in _text(message) for each in wanted):
                return True
    return False


def _numbers_in(turn: Turn) -> list[str]:
    return [value for value in turn.arguments.values() if SERIAL.search(value)]


def _text(message: Json) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _events(move: str | tuple[str, dict[str, str]]) -> Iterator[Json]:
    """A chunk for each token, as providers send them."""
    if isinstance(move, str):
        deltas = [{"content": token} for token in _TOKEN.findall(move)]
    else:
        name, arguments = move
        opening = {"id": f"call_{uuid4().hex[:16]}", "type": "function"}
        parts = [{**opening, "function": {"name": name, "arguments": ""}}]
        tokens = _TOKEN.findall(json.dumps(arguments, ensure_ascii=False))
        parts += [{"function": {"arguments": token}} for token in tokens]
        deltas = [{"tool_calls": [{"index": 0, **part}]} for part in parts]
    deltas[0]["role"] = "assistant"
    for delta in deltas:
        yield {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    ending = "stop" if isinstance(move, str) else "tool_calls"
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": ending}]}
    count = len(deltas)
    yield {
        "choices": [],
        "usage": {"prompt_tokens": 1, "completion_tokens": count, "total_tokens": count + 1},
    }


def _app() -> Starlette:
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    delays: Counter[str] = Counter()

    async def complete(request: Request) -> Response:
        payload = await request.body()
        body = json.loads(payload)
        move = next_move(body["messages"])
        offered = [tool["function"]["name"] for tool in body.get("tools", ())]
        tally = tallies[request.path_params["name"]]
        tally.update(
            calls=1, bytes=len(payload), not_offered=isinstance(move, tuple) and move[0] not in offered
        )
        tally["largest"] = max(tally["largest"], len(payload))
        head = {"id": uuid4().hex, "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
        lines = [*(json.dumps(head | event) for event in _events(move)), "[DONE]"]
        await asyncio.sleep(delays[request.path_params["name"]] / 1000)
        return Response("".join(f"data: {line}\n\n" for line in lines), media_type="text/event-stream")

    async def take_tally(request: Request) -> Response:
        return JSONResponse(tallies.pop(request.path_params["name"], {}))

    async def set_delay(request: Request) -> Response:
        delays[request.path_params["name"]] = request.path_params["ms"]
        return Response()

    return Starlette(
        routes=[
            Route("/{name}/chat/completions", complete, methods=["POST"]),
            Route("/{name}/tally", take_tally, methods=["POST"]),
            Route("/{name}/delay/{ms:int}", set_delay, methods=["POST"]),
        ]
    )


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    # Accepted sockets inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(_app(), log_level="warning", timeout_keep_alive=120)).run([listener])
