"""Builds the manager from the settings."""

import re
from collections.abc import Mapping

from assistant.intents import Classifier, ExamplesError
from assistant.manager import Manager
from assistant.models.provider import ProviderModel
from assistant.notifier import Targets, targets_at
from assistant.setup import Setup
from db.access.rate_limits import message_limits
from db.database import Database
from db.shop import Shop
from tools.own.loading import BadTools, with_own_tools
from tools.registry import TOOLS
from tools.tool import Tool
from ui.settings import InvalidSettings, Settings


def build_manager(settings: Settings, database: Database, shop: Shop, *, is_public: bool = False) -> Manager:
    provider = settings.provider()
    try:
        classifier = Classifier.load(settings.data_folder() / "cache", settings.examples)
    except ExamplesError as error:
        raise InvalidSettings(f"DESKHAND_EXAMPLES: {error}") from None
    model = ProviderModel(provider) if provider else None
    limits = message_limits(settings.messages_per_minute, settings.messages_per_day) if is_public else ()
    return Manager(
        Setup(
            database,
            shop,
            classifier,
            model,
            load_tools(settings),
            turn_seconds=settings.turn_seconds,
            message_limits=limits,
        )
    )


def load_tools(settings: Settings) -> Mapping[str, Tool]:
    try:
        return with_own_tools(settings.tools) if settings.tools else TOOLS
    except BadTools as error:
        raise InvalidSettings(f"DESKHAND_TOOLS: {error}") from None


def notification_targets(settings: Settings) -> Targets:
    # A comma inside a URL, as between e-mail recipients, doesn't start a new one.
    urls = re.split(r"[\s,]+(?=\w+://)|\s+", settings.notify_urls.strip())
    try:
        return targets_at([url for url in urls if url])
    except ValueError as error:
        raise InvalidSettings(f"DESKHAND_NOTIFY_URLS: {error}") from None
