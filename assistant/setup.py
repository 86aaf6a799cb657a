"""The parts that a manager is wired from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assistant.intents import Classifier
from assistant.models.interface import Model
from db.access.rate_limits import RateLimit
from db.database import Database
from db.shop import Shop
from tools.registry import TOOLS
from tools.tool import Tool


@dataclass(frozen=True)
class Setup:
    database: Database
    shop: Shop
    classifier: Classifier
    model: Model | None = None  # without one, the built-in model answers
    tools: Mapping[str, Tool] = field(default_factory=lambda: TOOLS)
    turn_seconds: float = 30
    message_limits: tuple[RateLimit, ...] = ()
