"""One streamed HTTP request, under a wall-clock deadline.

Socket time-outs restart with every byte and don't cover name look-up. So a thread does the reading,
while the caller waits on a queue for no longer than it has.
"""

import json
import socket
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any

import httpx2
import openai

from assistant.models.provider.failures import CHECK_ADDRESS, ProviderFailure, classify
from assistant.models.provider.settings import ProviderSettings
from assistant.models.provider.wire import Json

_CONNECT_SECONDS = 5
_KEEP_ALIVE_SECONDS = 90  # long enough for a person to type their next message
_DRAIN_SECONDS = 0.1  # a connection is reusable only once the bytes after the last event are read
_LAST_EVENTS = ("response.completed", "response.incomplete")


class Transport:
    def __init__(self, settings: ProviderSettings) -> None:
        self._api_key = settings.api_key
        limits = httpx2.Limits(max_connections=None, keepalive_expiry=_KEEP_ALIVE_SECONDS)
        self._client = openai.OpenAI(
            api_key=settings.api_key or "unused",  # the SDK insists on one
            base_url=settings.base_url,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(limits=limits, follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def events(self, path: str, payload: bytes, deadline: float) -> Generator[Json]:
        """Post the payload and yield the events of the reply. Raises ProviderFailure."""
        reader = _Reader(lambda: self._post(path, payload, deadline), self._api_key)
        reader.start()
        try:
            while (event := reader.next_event(deadline)) is not None:
                yield event
            reader.join(_DRAIN_SECONDS)
        finally:
            reader.hang_up()

    def _post(self, path: str, payload: bytes, deadline: float) -> httpx2.Response:
        # The typed methods spend most of a request's CPU time on models that we would only take apart,
        # and their stream drops the connection at [DONE].
        seconds = max(deadline - time.monotonic(), 0.001)
        return self._client.post(
            path,
            cast_to=httpx2.Response,
            content=payload,
            stream=True,
            options={
                "timeout": httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
                "headers": {} if self._api_key else {"Authorization": openai.omit},
            },
        )


class _Reader(threading.Thread):
    def __init__(self, post: Callable[[], httpx2.Response], api_key: str | None) -> None:
        super().__init__(name="provider-reader", daemon=True)
        self._post = post
        self._api_key = api_key
        self._queue: SimpleQueue[Json | ProviderFailure | None] = SimpleQueue()
        self._response: httpx2.Response | None = None
        self._abandoned = False

    def next_event(self, deadline: float) -> Json | None:
        """The next event, or None after the last."""
        seconds = deadline - time.monotonic()
        if seconds > 0:
            with suppress(Empty):
                item = self._queue.get(timeout=seconds)
                if isinstance(item, ProviderFailure):
                    raise item
                return item
        raise ProviderFailure("timeout")

    def hang_up(self) -> None:
        """Wake a blocked read, which frees the connection and tells the provider to stop."""
        self._abandoned = True
        if self._response is not None:
            connection = self._response.extensions["network_stream"].get_extra_info("socket")
            if not self._response.is_closed:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def run(self) -> None:
        try:
            with closing(self._post()) as self._response:
                if not self._abandoned:
                    for event in self._read(self._response):
                        self._queue.put(event)
        except Exception as error:  # nothing may be lost with this thread, or the caller would wait it out
            self._queue.put(self._explain(error))
        self._queue.put(None)

    def _read(self, response: httpx2.Response) -> Iterator[Json | None]:
        content_type = response.headers.get("content-type", "").lower()
        if "json" in content_type:
            yield self._checked(json.loads(response.read()))
            return
        if "text/event-stream" not in content_type:
            raise ProviderFailure("rejected", CHECK_ADDRESS, evidence="the reply is not an event stream")
        for message in httpx2.EventSource(response):
            if message.data.startswith("[DONE]"):
                yield None
            elif message.data:
                yield (event := self._checked(json.loads(message.data)))
                if event.get("type") in _LAST_EVENTS:
                    yield None

    def _checked(self, event: Any) -> Json:
        """Errors also arrive under HTTP 200, in several shapes."""
        match event:
            case {"type": "response.failed", "response": failed}:
                raise classify(200, failed, self._api_key)
            case dict() if not event.get("error") and "error" not in (event.get("object"), event.get("type")):
                return event
        raise classify(200, event, self._api_key)

    def _explain(self, error: Exception) -> ProviderFailure:
        if isinstance(error, ProviderFailure):
            return error
        if isinstance(error, openai.APIStatusError):
            failure = classify(error.status_code, error.body, self._api_key)
            failure.retry_after = _retry_after(error.response.headers)
            return failure
        source = (error.__cause__ or error) if isinstance(error, openai.APIError) else error
        if isinstance(source, httpx2.ReadTimeout | httpx2.WriteTimeout):
            return ProviderFailure("timeout")
        if self._response is None:
            return ProviderFailure("connection", evidence=type(source).__name__, said=str(source))
        return ProviderFailure("cut_stream", evidence=type(source).__name__)


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) / per_second)
    return None
