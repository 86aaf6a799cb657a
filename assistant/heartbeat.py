"""Keeps this process's leases alive while their turns run."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from db import leases
from db.database import Database
from db.leases import Lease

log = structlog.get_logger()


class Heartbeat:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._leases: dict[str, Lease] = {}
        self._lock = threading.Lock()
        self._is_beating = False

    @contextmanager
    def keeping(self, lease: Lease) -> Iterator[None]:
        with self._lock:
            self._leases[lease.token] = lease
            if not self._is_beating:
                self._is_beating = True
                threading.Thread(target=self._beat, name="deskhand-heartbeat", daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                del self._leases[lease.token]

    def _beat(self) -> None:
        while True:
            time.sleep(leases.LEASE_TIME.total_seconds() / 4)
            with self._lock:
                held = list(self._leases.values())
                if not held:
                    self._is_beating = False
                    return
            try:
                with self._database.write() as session:
                    leases.renew_leases(session, held)
            except Exception as error:  # the next beat tries again
                log.warning("lease_not_renewed", error=type(error).__name__)
