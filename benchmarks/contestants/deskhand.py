"""Deskhand as `serve` wires it: guards, storage, rate limits and the log are all on."""

from pathlib import Path

from assistant.events import Done, Text, ToolFinished
from benchmarks.contestants import Say, Screen
from benchmarks.provider import Endpoint
from benchmarks.script import Turn
from benchmarks.shop import customer_id, language_of
from db.principals import Customer
from seed_data import SHOP
from ui.settings import Settings
from ui.wiring import build_manager

_NEVER_REACHED = 10**6


class Contestant:
    def __init__(self, home: Path, endpoint: Endpoint) -> None:
        settings = Settings(
            _env_file=None,
            home=home,
            model=endpoint.model,
            OPENAI_BASE_URL=endpoint.url,
            turn_seconds=300,
            messages_per_minute=_NEVER_REACHED,
            messages_per_day=_NEVER_REACHED,
        )
        self._manager = build_manager(settings, settings.open_database(), SHOP, is_public=True)

    def open(self, serial: int) -> Say:
        manager, customer = self._manager, Customer(customer_id(serial))
        conversation_id, card_id = manager.start(customer, language_of(serial)), None

        def say(turn: Turn, screen: Screen) -> None:
            nonlocal card_id
            for event in manager.follow(manager.send(customer, conversation_id, turn.say, card_id)):
                match event:
                    case ToolFinished(card=card) if card:
                        screen.show_result()
                    case Text():
                        screen.text += event.text
                    case Done(answer):
                        card_id = answer.proposal and answer.proposal.id
                        screen.went_wrong = answer.trace.has_failed

        return say
