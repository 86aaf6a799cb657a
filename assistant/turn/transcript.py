"""Collects what a turn does and says, and turns each addition into an event."""

from collections.abc import Iterator

from assistant.events import Event, Text, ToolFinished
from assistant.trace import Caller, Step, Trace
from assistant.turn.history import compact_json
from prompts import load, say
from tools.arguments import storable
from tools.dispatch import Outcome
from tools.privacy.masker import Masker
from tools.results import Card

_LONGEST_RAW = 2000


class Transcript:
    def __init__(self, masker: Masker) -> None:
        self.trace = Trace()
        self.outcomes: list[Outcome] = []
        self.shown: list[Outcome] = []  # those the person should hear about
        self.cards: list[Card] = []
        self.choices: list[str] = []
        self.reply = ""
        self.caption = ""
        self._masker = masker

    def record(self, outcome: Outcome, caller: Caller, raw: str | None = None, *, show: bool = True) -> Event:
        arguments = self._masker.mask_all(outcome.arguments)
        raw = (
            compact_json(arguments) if raw is None else self._masker.mask(storable(raw[: 10 * _LONGEST_RAW]))
        )
        name = self._masker.mask(storable(outcome.name[:64]))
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
        if not (outcome.card or outcome.problem):
            self.trace.guards.append(str(outcome.result["code"]))
        is_new = all((outcome.card, outcome.problem) != (each.card, each.problem) for each in self.shown)
        if not (show and is_new and (outcome.card or outcome.problem)) or outcome.needs_confirmation:
            return ToolFinished(name, None)
        self.shown.append(outcome)
        self.cards += [outcome.card] if outcome.card else []
        return ToolFinished(name, outcome.card)

    def write(self, text: str) -> Event:
        """Carries on the paragraph, as a stream does."""
        self.reply += text
        self.caption += text
        return Text(text)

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

    @property
    def proposal(self) -> Outcome | None:
        return next((outcome for outcome in self.outcomes if outcome.needs_confirmation), None)

    @property
    def has_handed_off(self) -> bool:
        return any(outcome.name == "transfer_to_human" and outcome.card for outcome in self.outcomes)
