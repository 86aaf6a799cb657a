"""How a turn was answered: the input, the raw calls, the real results and the reply, all masked."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from assistant.models.interface import Usage
from tools.results import Flat

Caller = Literal["look_ahead", "model", "builtin", "confirmation"]


class Step(BaseModel):
    caller: Caller
    name: str
    raw_arguments: str
    arguments: dict[str, Any]
    result: Flat
    elapsed_ms: float


class Trace(BaseModel):
    input: str = ""
    steps: list[Step] = []
    reply: str = ""

    language: str = "en"
    intent: str = "unsure"
    answered_by: Literal["model", "builtin", "staff"] = "builtin"
    fallback: str | None = None  # why the built-in model finished a turn that a model began
    guards: list[str] = []  # the checks that stopped something
    is_unanswered: bool = False
    usage: Usage = Field(default_factory=Usage)
    elapsed_ms: float = 0

    @property
    def has_proposal(self) -> bool:
        return any(step.result.get("awaiting_confirmation") for step in self.steps)

    @property
    def has_failed(self) -> bool:
        """Whether something went wrong on our side or the model's. A rule that says no is no failure."""
        has_crashed = any(step.result.get("code") == "tool_failed" for step in self.steps)
        return bool(self.fallback or self.guards or has_crashed)
