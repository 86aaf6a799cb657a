"""What every route and page shares."""

from dataclasses import dataclass, field

from assistant.manager import Manager
from db.access.sessions import Visitor, find_visitor
from db.database import Database
from db.shop import Shop
from ui.settings import Settings
from ui.web.workers import Workers


@dataclass(frozen=True)
class Site:
    manager: Manager
    workers: Workers
    is_demo: bool = False
    public_origin: str | None = None
    embed_origins: tuple[str, ...] = ()
    link_secret: str | None = field(default=None, repr=False)
    requests_per_minute: int = 600  # to the API, for each caller

    @classmethod
    def demo(cls, manager: Manager) -> "Site":
        return cls(manager, Workers(manager), is_demo=True)

    @classmethod
    def real(cls, manager: Manager, settings: Settings) -> "Site":
        return cls(
            manager,
            Workers(manager),
            public_origin=settings.public_url,
            embed_origins=tuple(settings.embed_origins),
            link_secret=settings.link_secret,
            requests_per_minute=settings.requests_per_minute,
        )

    @property
    def database(self) -> Database:
        return self.manager.setup.database

    @property
    def shop(self) -> Shop:
        return self.manager.setup.shop

    @property
    def cookie_name(self) -> str:
        """Cookies ignore ports, and the demo may run beside the real thing."""
        return "deskhand_demo" if self.is_demo else "deskhand_session"

    def visitor(self, token: str | None) -> Visitor | None:
        if not token:
            return None
        with self.database.read() as session:
            return find_visitor(session, token)
