"""Spare later turns the wait while a provider is down."""

import threading
import time

from assistant.models.interface import ModelFailure

_PROVIDER_WIDE = {"auth", "quota", "rate_limit", "server", "connection", "timeout", "cut_stream"}
_FAILURES_IN_A_ROW = 3


class Breaker:
    """Once open, it lets one request through after each pause. Any answer to that closes it."""

    def __init__(self, pause_seconds: float) -> None:
        self._pause_seconds = pause_seconds
        self._lock = threading.Lock()
        self._failures = 0
        self._last_failure = ""
        self._next_try = 0.0

    def admit(self) -> None:
        with self._lock:
            if self._failures < _FAILURES_IN_A_ROW:
                return
            wait = self._next_try - time.monotonic()
            if wait > 0:
                raise ModelFailure(
                    "outage", f"Not calling the provider for {wait:.0f} s. {self._last_failure}"
                )
            self._next_try = time.monotonic() + self._pause_seconds

    def answered(self) -> None:
        with self._lock:
            self._failures = 0

    def failed(self, failure: ModelFailure, *, conclusive: bool) -> None:
        if failure.cause not in _PROVIDER_WIDE:
            self.answered()  # one conversation's trouble must not take the model from the others
            return
        with self._lock:
            self._failures += _FAILURES_IN_A_ROW if conclusive else 1
            self._last_failure = str(failure)
            self._next_try = time.monotonic() + self._pause_seconds
