"""Sends the outbox to the after-sales team through Apprise. A message holds a number and nothing personal."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

import structlog

from db import outbox
from db.database import Database
from db.tables import Notification
from prompts import LANGUAGES, say

if TYPE_CHECKING:
    from apprise import Apprise

log = structlog.get_logger()


Targets = dict[str, "Apprise"]  # by a hash of the URL, which holds a secret


def targets_at(urls: Sequence[str]) -> Targets:
    """Raises ValueError for a URL that Apprise doesn't understand."""
    targets: Targets = {}
    for place, url in enumerate(urls, start=1):
        from apprise import Apprise  # slow to import, and the demo has no target

        target = targets[hashlib.sha256(url.encode()).hexdigest()[:16]] = Apprise()
        if not target.add(url):
            raise ValueError(f"URL number {place} isn't one that Apprise understands.")
    return targets


class Notifier:
    """With no targets, it just empties the outbox."""

    def __init__(self, database: Database, targets: Targets, desk_url: str | None = None) -> None:
        self._database = database
        self._desk_url = desk_url
        self._targets = targets

    def send_due(self) -> None:
        while True:
            with self._database.read() as session:
                if not outbox.has_due(session):
                    return
            with self._database.write() as session:
                notification = outbox.take_due(session)
            if notification is None:
                return
            delivered_to = self._send(notification)
            with self._database.write() as session:
                outbox.settle(
                    session,
                    notification.id,
                    delivered_to,
                    is_complete=len(delivered_to) == len(self._targets),
                )

    def _send(self, notification: Notification) -> list[str]:
        """Each target gets it once, however often another one fails."""
        lines = [
            say(each, f"notices.team.{notification.event}", number=notification.number) for each in LANGUAGES
        ]
        if self._desk_url:
            lines.append(f"{self._desk_url}/sign-in/staff")
        delivered_to = []
        for place, (fingerprint, target) in enumerate(self._targets.items(), start=1):
            if fingerprint in notification.delivered_to or target.notify("\n".join(lines), title="Deskhand"):
                delivered_to.append(fingerprint)
            else:
                log.warning(
                    "notification_failed",
                    target=place,
                    number=notification.number,
                    attempts=notification.attempts + 1,
                )
        return delivered_to
