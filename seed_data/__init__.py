"""The sample shop: a home-and-kitchen store, as files in the import format. All of it is model-written."""

from seed_data.loading import load
from seed_data.shop import PERSONAS, SHOP, Persona

__all__ = ["PERSONAS", "SHOP", "Persona", "load"]
