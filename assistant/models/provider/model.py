"""The provider as a Model: one request, retried or adapted for as long as nothing has been shown."""

import random
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace

from assistant.models.interface import AssistantMessage, Request
from assistant.models.provider import budget, chat, responses, wire
from assistant.models.provider.adaptations import Adaptation, asked_for
from assistant.models.provider.breaker import Breaker
from assistant.models.provider.failures import ProviderFailure
from assistant.models.provider.settings import ProviderSettings

_APIS: dict[str, wire.Api] = {"chat": chat, "responses": responses}
_TRANSIENT = {"rate_limit", "server", "connection", "cut_stream"}
_BACKOFF_SECONDS = (0.2, 0.8)  # one entry per retry
_LONGEST_WAIT_SECONDS = 5  # past this, an answer from the built-in model serves the person better


@dataclass
class _Attempt:
    """What to send next, and what has happened so far."""

    request: Request
    adapted: frozenset[Adaptation]
    retries: int = 0
    overflowed: bool = False
    text_shown: bool = False


class ProviderModel:
    """Share one between threads: it holds the connections, and what it has learned of the provider."""

    def __init__(self, settings: ProviderSettings, on_send: Callable[[bytes], None] | None = None) -> None:
        # The SDK is slow to import, and a run with no model never needs it.
        from assistant.models.provider.transport import Transport

        self._settings = settings
        self._on_send = on_send
        self._api = _APIS[settings.api]
        self._transport = Transport(settings)
        self._breaker = Breaker(settings.outage_seconds)
        self._input_limit = settings.context_tokens - settings.max_output_tokens
        # Threads replace these two whole. An update lost to a race is learned again.
        self._trim_to = self._input_limit
        self.adaptations: frozenset[Adaptation] = frozenset()

    def close(self) -> None:
        self._transport.close()

    def stream(self, request: Request) -> Generator[str | AssistantMessage]:
        attempt = _Attempt(budget.trim(request, self._trim_to), self.adaptations)
        if (size := budget.estimate(attempt.request)) > self._input_limit:
            evidence = f"about {size} tokens, with room for {self._input_limit}"
            raise ProviderFailure("context_overflow", evidence=evidence)
        if time.monotonic() >= request.deadline:
            raise ProviderFailure("timeout")
        self._breaker.admit()
        opens_turn = request.usage.requests == 0
        try:
            message = yield from self._persist(attempt)
        except ProviderFailure as failure:
            # Silence for a whole turn is an outage. A later round may simply have had little time left.
            silent = opens_turn and failure.cause == "timeout" and not attempt.text_shown
            self._breaker.failed(failure, conclusive=silent)
            raise
        except GeneratorExit:
            self._breaker.answered()
            raise
        self._breaker.answered()
        yield replace(message, calls=wire.tidy_calls(message.calls, request.messages))

    def _persist(self, attempt: _Attempt) -> Generator[str, None, AssistantMessage]:
        while True:
            try:
                return (yield from self._send(attempt))
            except ProviderFailure as failure:
                if attempt.text_shown or not self._prepare_retry(attempt, failure):
                    raise

    def _send(self, attempt: _Attempt) -> Generator[str, None, AssistantMessage]:
        usage, reply = attempt.request.usage, self._api.new_reply()
        payload = wire.to_json(self._body(attempt)).encode(errors="replace")
        usage.requests += 1
        if self._on_send:
            self._on_send(payload)
        try:
            with closing(self._transport.events(self._api.PATH, payload, attempt.request.deadline)) as events:
                for event in events:
                    if not attempt.adapted <= self.adaptations:  # kept only now that they are seen to work
                        self.adaptations |= attempt.adapted
                    if text := reply.feed(event):
                        attempt.text_shown = True
                        yield text
            if reply.tokens[2] == self._settings.max_output_tokens:  # some servers report a normal ending
                raise ProviderFailure("truncated")
            return reply.finish()
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise ProviderFailure("server", evidence=f"a malformed event, {type(error).__name__}") from None
        finally:
            usage.input_tokens += reply.tokens[0]
            usage.cached_tokens += reply.tokens[1]
            usage.output_tokens += reply.tokens[2]

    def _body(self, attempt: _Attempt) -> wire.Json:
        body = self._api.body(attempt.request, self._settings, attempt.adapted)
        body.update(self._settings.extra_body)
        return {name: value for name, value in body.items() if value is not None}

    def _prepare_retry(self, attempt: _Attempt, failure: ProviderFailure) -> bool:
        if failure.cause in _TRANSIENT:
            return _back_off(attempt, failure)
        if failure.cause == "context_overflow":
            return self._shorten(attempt)
        rejected = self._body(attempt)
        while adaptation := asked_for(failure, attempt.adapted):
            attempt.adapted |= {adaptation}
            if self._body(attempt) != rejected:
                return True
        return False

    def _shorten(self, attempt: _Attempt) -> bool:
        size = budget.estimate(attempt.request)
        shorter = budget.trim(attempt.request, size // 2)
        if attempt.overflowed or len(shorter.messages) == len(attempt.request.messages):
            return False
        # The only retry cuts deep. Later turns start a little under the size that failed.
        self._trim_to = min(self._trim_to, size * 3 // 4)
        attempt.request, attempt.overflowed = shorter, True
        return True


def _back_off(attempt: _Attempt, failure: ProviderFailure) -> bool:
    if attempt.retries == len(_BACKOFF_SECONDS):
        return False
    wait = failure.retry_after
    if wait is None:
        wait = _BACKOFF_SECONDS[attempt.retries] * random.uniform(0.5, 1)
    if wait > min(_LONGEST_WAIT_SECONDS, attempt.request.deadline - time.monotonic()):
        return False
    time.sleep(wait)
    attempt.retries += 1
    return True
