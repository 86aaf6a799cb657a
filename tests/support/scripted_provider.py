"""A provider on loopback that follows a script, over Chat Completions or the Responses API.

    with ScriptedProvider(call("query_order_status", order_no="A1"), say("It has shipped.")) as provider:
        model = ProviderModel(provider.settings())

Each request takes the next step. A step may be a function from the request body to a step. Leaving the
block fails if a step is left over, a request found no step, or a request's history was badly ordered.
"""

import itertools
import json
import re
import select
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from assistant.models.provider import ProviderSettings

_call_numbers = itertools.count(1)


@dataclass
class Say:
    """A well-formed reply, in whichever API was asked."""

    text: str = ""
    calls: tuple = ()
    ending: str = "done"


@dataclass
class Chunks:
    """Events sent as given: a dict as JSON, a string as the event's data, bytes untouched."""

    events: tuple
    ending: str = "done"  # or "eof", "cut", "stall", "keep-alive"


@dataclass
class Plain:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def say(text):
    return Say(text)


def call(name, arguments=None, /, **keywords):
    """Arguments are keywords, a dict, or a string that goes out as it is."""
    arguments = keywords if arguments is None else arguments
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return Say(calls=((name, text),))


def calls(*steps, text=""):
    """Several `call(...)` in one reply."""
    return Say(text, tuple(each for step in steps for each in step.calls))


def http_error(status, message="Scripted failure", *, headers=None, **fields):
    """Retry-After is 0 unless headers are given, so that retries cost a test no time."""
    headers = {"Retry-After": "0"} if headers is None else headers
    return Plain(status, {"error": {"message": message, **fields}}, headers)


def chunks(*events, ending="done"):
    return Chunks(events, ending)


def cut(text=""):
    """Send the text, then drop the connection."""
    return Say(text, ending="cut")


def stall(text="", *, keep_alive=False):
    """Send the text, then nothing (or only comments) until the client hangs up."""
    return Say(text, ending="keep-alive" if keep_alive else "stall")


def delta(finish_reason=None, **fields):
    """One Chat Completions chunk."""
    choice = {"index": 0, "delta": fields, "finish_reason": finish_reason}
    return {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}


def _pieces(text):
    return re.findall(r".{1,6}", text, re.DOTALL)


def _chat_events(step):
    yield delta(role="assistant", content="")
    yield from (delta(content=piece) for piece in _pieces(step.text))
    for index, (name, arguments) in enumerate(step.calls):
        opening = {"id": f"call_{next(_call_numbers)}", "type": "function", "function": {"name": name}}
        for entry in (opening, *({"function": {"arguments": piece}} for piece in _pieces(arguments))):
            yield delta(tool_calls=[{"index": index, **entry}])
    if step.ending == "done":
        yield delta("tool_calls" if step.calls else "stop")
        yield {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def _responses_events(step):
    yield {"type": "response.created", "response": {"status": "in_progress", "error": None}}
    yield from ({"type": "response.output_text.delta", "delta": piece} for piece in _pieces(step.text))
    for name, arguments in step.calls:
        item = {"type": "function_call", "call_id": f"call_{next(_call_numbers)}", "name": name}
        yield {"type": "response.output_item.added", "item": {**item, "arguments": ""}}
        yield {"type": "response.function_call_arguments.delta", "delta": arguments}
        yield {"type": "response.output_item.done", "item": {**item, "arguments": arguments}}
    if step.ending == "done":
        usage = {"input_tokens": 100, "output_tokens": 10}
        yield {"type": "response.completed", "response": {"status": "completed", "usage": usage}}


def _as_chat_messages(items):
    messages = []
    for item in items:
        if item.get("type") == "function_call":
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant"})
            messages[-1].setdefault("tool_calls", []).append({"id": item["call_id"], "function": item})
        elif item.get("type") == "function_call_output":
            messages.append({"role": "tool", "tool_call_id": item["call_id"]})
        elif item.get("type") != "reasoning":
            messages.append(dict(item))
    return messages


def _faults(body):
    """What one real provider or another would reject in this request."""
    messages = body["messages"] if "messages" in body else _as_chat_messages(body["input"])
    if messages and messages[0]["role"] == "system":
        messages = messages[1:]
    if body.get("tools") == []:
        yield "tools may not be empty"
    if not messages or messages[0]["role"] != "user":
        yield "history must open with a user message"
    awaited = []
    for message in messages:
        if message["role"] == "tool":
            if awaited[:1] != [message["tool_call_id"]]:
                yield "a tool result must follow its call, in order"
            awaited = awaited[1:]
            continue
        if awaited:
            yield "every tool call needs a result"
        yield from _message_faults(message)
        awaited = [each["id"] for each in message.get("tool_calls", ())]
    if awaited:
        yield "every tool call needs a result"


def _message_faults(message):
    made = message.get("tool_calls", ())
    if message["role"] == "system":
        yield "the system message must come first"
    if not message.get("content") and not made:
        yield "a message needs words or calls"
    if len({each["id"] for each in made} - {""}) < len(made):
        yield "call ids must be present and distinct"
    for each in made:
        try:
            json.loads(each["function"]["arguments"]).keys()
        except (ValueError, TypeError, AttributeError):
            yield "arguments must be in JSON format"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # clients may hang up whenever they like
            super().handle()

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        step = self.server.provider.next_step(self, raw)
        if isinstance(step, Plain):
            return self._send_plain(step)
        is_chat = self.path.endswith("/chat/completions")
        if isinstance(step, Say):
            step = Chunks(tuple((_chat_events if is_chat else _responses_events)(step)), step.ending)
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in (*step.events, *(["[DONE]"] if is_chat and step.ending == "done" else [])):
            self._send_event(event)
        if step.ending in ("done", "eof"):
            return self.wfile.write(b"0\r\n\r\n")
        self.close_connection = True
        return None if step.ending == "cut" else self._stall(step.ending == "keep-alive")

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _send_plain(self, step):
        data = (step.body if isinstance(step.body, str) else json.dumps(step.body)).encode()
        self._start(
            step.status, {"Content-Type": "application/json", "Content-Length": len(data)} | step.headers
        )
        self.wfile.write(data)

    def _send_event(self, event):
        if not isinstance(event, bytes):
            data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            event = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))

    def _stall(self, keep_alive):
        provider = self.server.provider
        with suppress(ConnectionError):
            while not provider.closed.is_set() and not select.select([self.connection], [], [], 0.02)[0]:
                if keep_alive:
                    self._send_event(b": keep-alive\n\n")
        provider.hung_up.set()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class ScriptedProvider:
    def __init__(self, *steps, then=None):
        """`then` is a step that answers every request once the script has run out."""
        self.steps, self._then = deque(steps), then
        self.requests, self.raw, self.headers = [], [], []
        self.connections = set()
        self.problems = []
        self.hung_up, self.closed = threading.Event(), threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def add(self, *steps):
        self.steps.extend(steps)

    def settings(self, **changes):
        return ProviderSettings(**{"model": "scripted", "api_key": "sk-test", "base_url": self.url} | changes)

    def next_step(self, handler, raw):
        body = json.loads(raw)
        with self._lock:
            self.requests.append(body)
            self.raw.append(raw)
            self.headers.append(handler.headers)
            self.connections.add(handler.client_address)
            if handler.path != ("/v1/chat/completions" if "messages" in body else "/v1/responses"):
                return http_error(404, "Unknown path")
            if fault := next(_faults(body), None):
                return self._refuse(fault)
            step = self.steps.popleft() if self.steps else self._then
        try:
            return (step(body) if callable(step) else step) or self._refuse("the script has no step for this")
        except Exception as error:
            return self._refuse(f"a step raised {error!r}")

    def _refuse(self, problem):
        self.problems.append(problem)
        return http_error(400, problem, type="invalid_request_error")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, error_type, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
        assert not self.problems, f"The provider refused requests: {self.problems}"
        assert error_type or not self.steps, f"Steps were left over: {list(self.steps)}"
