"""Searching the stored pages, through an index in memory that follows the table."""

from weakref import WeakKeyDictionary

import sqlalchemy as sa

from db.database import Session
from db.policies.index import Index, Passage
from db.tables import PolicySection

# An import gives a changed page new rows, so this differs after any import that changed something.
_VERSION = sa.select(sa.func.count(), sa.func.max(PolicySection.id), sa.func.max(PolicySection.imported_at))
_indexes: WeakKeyDictionary[sa.Engine, tuple[object, Index]] = WeakKeyDictionary()


def search_policies(session: Session, question: str, language: str, limit: int = 2) -> list[Passage]:
    """The best passage and any nearly as good, or none if nothing fits.

    Pages in the other language answer only when those in `language` fit far worse, or not at all.
    """
    engine = session.get_bind().engine
    version = session.execute(_VERSION).one()
    indexed_version, index = _indexes.get(engine, (None, None))
    if index is None or indexed_version != version:
        # Threads that race here each build the same index, so there is no lock.
        index = Index(session.scalars(sa.select(PolicySection).order_by(PolicySection.id)).all())
        _indexes[engine] = version, index
    return index.search(question, language)[:limit]
