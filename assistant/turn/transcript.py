"""Collects what a turn does and says, and turns each addition into an event."""

import time
from collections.abc import Iterator

from assistant.events import Event, Text, ToolFinished
from assistant.trace import Caller, Step, Trace
from assistant.turn.history import compact_json
from db.text import storable
from prompts import load, say
from tools.dispatch import Outcome
from tools.privacy.masker import Masker
from tools.results import Card

_LONGEST_RAW = 2000


class Transcript:
    def __init__(self, masker: Masker, language: str) -> None:
        self.masker = masker
        self.trace = Trace(language=language)
        self.outcomes: list[Outcome] = []
        self.shown: list[Outcome] = []  # those the person should hear about
        self.cards: list[Card] = []
        self.choices: list[str] = []
        self.reply = ""
        self.caption = ""
        self._started = time.perf_counter()

    def record(self, outcome: Outcome, caller: Caller, raw: str | None = None, *, show: bool = True) -> Event:
        arguments = self.masker.mask_all(outcome.arguments)
        raw = compact_json(arguments) if raw is None else self.masker.mask(storable(raw[: 10 * _LONGEST_RAW]))
        name = self.masker.mask(storable(outcome.name[:64]))
        self.outcomes.append(outcome)
        self.trace.steps.append(
            Step(
                caller=caller,
                name=name,
                raw_arguments=raw[:_LONGEST_RAW],
                arguments=arguments,
                result=outcome.result,
                elapsed_ms=outcome.elapsed_ms,
            )
        )
        told = (outcome.card, outcome.problem)
        if not any(told):  # the model's own mistake
            self.trace.guards.append(str(outcome.result["code"]))
            return ToolFinished(name, None)
        if (
            not show
            or outcome.needs_confirmation
            or told in [(each.card, each.problem) for each in self.shown]
        ):
            return ToolFinished(name, None)
        self.shown.append(outcome)
        self.cards += [outcome.card] if outcome.card else []
        return ToolFinished(name, outcome.card)

    def write(self, text: str) -> Iterator[Event]:
        """Carries on the paragraph, as a stream does."""
        self.reply += text
        self.caption += text
        yield Text(text)

    def paragraph(self, text: str, *, repeats_card: bool = False) -> Iterator[Event]:
        if not text:
            return
        self.reply = f"{self.reply.rstrip()}\n{text}".lstrip()
        if not repeats_card:
            self.caption = f"{self.caption.rstrip()}\n{text}".lstrip()
        yield Text(text if self.reply == text else f"\n{text}", repeats_card)

    def say(self, key: str, *, repeats_card: bool = False) -> Iterator[Event]:
        yield from self.paragraph(say(self.trace.language, f"dialogue.{key}"), repeats_card=repeats_card)

    def describe(self, card: Card, *, with_summary: bool = True) -> Iterator[Event]:
        language = self.trace.language
        if with_summary:
            yield from self.paragraph(say(language, f"results.{card.kind}.summary", **card.fields))
        if "detail" in load(f"{language}/results")[card.kind]:
            yield from self.paragraph(
                say(language, f"results.{card.kind}.detail", **card.fields), repeats_card=True
            )

    def report(self, outcomes: list[Outcome]) -> Iterator[Event]:
        """States results in the templates' words."""
        for outcome in outcomes:
            yield from self.describe(outcome.card) if outcome.card else self.paragraph(outcome.problem or "")

    def mask_input(self) -> str:
        """Masks it once more, since results may have brought new names to light."""
        self.trace.input = self.masker.mask(self.trace.input)
        return self.trace.input

    def finished_trace(self) -> Trace:
        self.mask_input()
        self.trace.reply = self.masker.mask(self.reply)
        self.trace.elapsed_ms = round((time.perf_counter() - self._started) * 1000, 2)
        return self.trace

    @property
    def has_acted(self) -> bool:
        """A proposal or a handoff ends the turn."""
        return self.proposal is not None or self.has_handed_off

    @property
    def proposal(self) -> Outcome | None:
        return next((outcome for outcome in self.outcomes if outcome.needs_confirmation), None)

    @property
    def has_handed_off(self) -> bool:
        return any(outcome.name == "transfer_to_human" and outcome.card for outcome in self.outcomes)
