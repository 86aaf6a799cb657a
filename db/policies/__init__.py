"""The shop's policy pages: importing them, and finding the passage that answers a question."""

from db.policies.importing import InvalidPolicy, PolicyReport, import_policies
from db.policies.index import Passage
from db.policies.search import search_policies

__all__ = ["InvalidPolicy", "Passage", "PolicyReport", "import_policies", "search_policies"]
