"""Who is signed in."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base


class WebSession(Base):
    __tablename__ = "web_sessions"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    principal: Mapped[str] = mapped_column(index=True)  # a principal's key
    language: Mapped[str]  # of the page
    expires_at: Mapped[datetime] = mapped_column(index=True)
