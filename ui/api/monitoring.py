"""Health, readiness and Prometheus metrics."""

from collections.abc import Callable, Iterator
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from pydantic import BaseModel

from db.access.keys import Permission
from db.database import Database, Session
from db.desk.inbox import count_waiting
from db.desk.refund_queue import STAGES, count_at
from db.leases import count_unanswered
from db.outbox import count_failing
from ui.api.callers import ThisSite, key_with

router = APIRouter(tags=["monitoring"])

_BACKLOGS: dict[str, tuple[str, Callable[[Session], int]]] = {
    "unanswered_messages": ("Stored, and not yet answered", count_unanswered),
    "waiting_handoffs": ("Conversations that wait for a person", count_waiting),
    "failing_notifications": ("Notifications that are being retried", count_failing),
}


class Status(BaseModel):
    status: Literal["ok"] = "ok"


class Metrics:
    """Requests are this process's own. The gauges come from the database, so every replica agrees."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.registry = CollectorRegistry()
        self.registry.register(self)
        self.requests = Histogram(
            "deskhand_api_request_seconds",
            "Time until a response begins",
            ["method", "route", "status"],
            buckets=(0.025, 0.1, 0.5, 2, 10, 40),
            registry=self.registry,
        )

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with self._database.read() as session:
            for name, (meaning, count) in _BACKLOGS.items():
                yield GaugeMetricFamily(f"deskhand_{name}", meaning, count(session))
            refunds = GaugeMetricFamily("deskhand_refunds", "Refunds at each stage", labels=["stage"])
            for stage in STAGES:
                refunds.add_metric([stage], count_at(session, stage))
            yield refunds


@router.get("/health")
async def health() -> Status:
    """The process is up."""
    return Status()


@router.get("/ready")
def ready(site: ThisSite) -> Status:
    """The database answers too."""
    with site.database.read() as session:
        count_unanswered(session)
    return Status()


@router.get("/metrics", dependencies=[key_with(Permission.METRICS)], response_class=PlainTextResponse)
def metrics(request: Request) -> PlainTextResponse:
    return PlainTextResponse(
        generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST
    )
