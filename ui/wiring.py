"""Builds the manager from the settings."""

from assistant.intents import Classifier, ExamplesError
from assistant.manager import Manager
from assistant.models.provider import ProviderModel
from assistant.setup import Setup
from db.database import Database
from db.shop import Shop
from ui.settings import InvalidSettings, Settings


def build_manager(settings: Settings, database: Database, shop: Shop, *, is_public: bool = False) -> Manager:
    provider = settings.provider()
    try:
        classifier = Classifier.load(settings.data_folder() / "cache", settings.examples)
    except ExamplesError as error:
        raise InvalidSettings(f"DESKHAND_EXAMPLES: {error}") from None
    model = ProviderModel(provider) if provider else None
    return Manager(Setup(database, shop, classifier, model, turn_seconds=settings.turn_seconds))
