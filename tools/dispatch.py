"""The one path from a call to its result: parse, fit to the schema, check, run, mask, flatten."""

import time
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import structlog
from pydantic import ValidationError

from db.database import Database, Session
from db.numbers import key_of
from db.people import details_behind
from db.principals import Principal, Staff
from db.records import Records
from db.refusal import Refusal
from db.shop import Shop
from tools.arguments import BadCall, fit_arguments, parse_arguments
from tools.desk import Desk
from tools.grounding import Evidence
from tools.privacy.masker import Masker
from tools.results import Card, Flat, View, failure, flatten
from tools.tool import Tool

log = structlog.get_logger()


@dataclass(frozen=True)
class Outcome:
    name: str
    arguments: dict[str, Any]  # as they ran, with placeholders restored
    result: Flat  # masked: for the model, the log and the trace
    card: Card | None = None  # unmasked: for the owner's screen
    needs_confirmation: bool = False
    problem: str | None = None  # a sentence for the person, unless the failure was the model's own
    elapsed_ms: float = 0


@dataclass(frozen=True)
class Dispatcher:
    """Runs one turn's calls as one principal."""

    tools: Mapping[str, Tool]
    database: Database
    shop: Shop
    principal: Principal
    conversation_id: str
    language: str
    masker: Masker
    evidence: Evidence

    def call(self, name: str, arguments_json: str, *, by_model: bool = True) -> Outcome:
        """Never raises, and never makes a write that needs a yes."""
        started = time.perf_counter()
        arguments: dict[str, Any] = {}
        try:
            tool = self._tool(name)
            arguments = fit_arguments(tool, parse_arguments(arguments_json))
            if by_model:
                arguments = self.masker.restore_all(arguments)
                self.evidence.check(tool, arguments)
            outcome = self._run(tool, arguments)
        except Exception as error:
            outcome = self.failed(name, arguments, error)
        return replace(outcome, elapsed_ms=round((time.perf_counter() - started) * 1000, 2))

    def confirm(
        self, session: Session, name: str, arguments: dict[str, Any], shown: Card, language: str
    ) -> Outcome:
        """Rechecks and writes, in the caller's transaction. If the details have changed, proposes again."""
        if changed := self.recheck(session, name, arguments, shown, language):
            return changed
        tool = self._tool(name)
        view = tool.run(self._desk(session, locking=True), tool.arguments.model_validate(arguments))
        return self._succeeded(session, tool, arguments, view)

    def recheck(
        self, session: Session, name: str, arguments: dict[str, Any], shown: Card, language: str
    ) -> Outcome | None:
        """A new proposal, or None if the one that was shown still holds."""
        tool = self._tool(name)
        assert tool.preview
        parsed = tool.arguments.model_validate(arguments)
        desk = self._desk(session, locking=True)
        if Card.of(tool.preview(replace(desk, language=language), parsed)) != shown:
            return self._succeeded(
                session, tool, arguments, tool.preview(desk, parsed), needs_confirmation=True
            )
        return None

    def send_out(self, name: str, arguments: dict[str, Any], action_id: str) -> Outcome:
        """Makes a confirmed write in another system. Call it outside any transaction."""
        tool = self._tool(name)
        with self.database.read() as session:
            desk = replace(self._desk(session), action_id=action_id)
            view = tool.run(desk, tool.arguments.model_validate(arguments))
            return self._succeeded(session, tool, arguments, view)

    def failed(self, name: str, arguments: dict[str, Any], error: Exception) -> Outcome:
        if not isinstance(error, Refusal):
            log.error(
                "tool_failed", tool=name, error=self.masker.mask("".join(traceback.format_exception(error)))
            )
            error = Refusal("tool_failed")
        is_models_fault = isinstance(error, BadCall)
        sentence = error.sentence("en" if is_models_fault else self.language)
        result = failure(error.code, self.masker.mask(sentence))
        return Outcome(name, arguments, result, problem=None if is_models_fault else sentence)

    def _tool(self, name: str) -> Tool:
        tool = self.tools.get(name)
        if tool is None or (tool.staff_only and not isinstance(self.principal, Staff)):
            raise BadCall("unknown_tool")
        return tool

    def _run(self, tool: Tool, arguments: dict[str, Any]) -> Outcome:
        try:
            parsed = tool.arguments.model_validate(arguments)
        except ValidationError as error:  # what a schema can't say, such as whether a date exists
            first = error.errors()[0]
            raise BadCall(
                "invalid_arguments", problem=f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            ) from None
        writes_now = tool.writes and tool.preview is None
        with self.database.write() if writes_now else self.database.read() as session:
            view = (tool.preview or tool.run)(self._desk(session), parsed)
            return self._succeeded(
                session, tool, arguments, view, needs_confirmation=tool.preview is not None
            )

    def _desk(self, session: Session, *, locking: bool = False) -> Desk:
        return Desk(
            Records(session, self.principal, locking=locking), self.shop, self.language, self.conversation_id
        )

    def _succeeded(
        self,
        session: Session,
        tool: Tool,
        arguments: dict[str, Any],
        view: View,
        *,
        needs_confirmation: bool = False,
    ) -> Outcome:
        card = Card.of(view)
        numbers = [number for _, number in card.numbers()]
        self.evidence.add_numbers(numbers)
        self.masker.keep(numbers)
        if numbers and isinstance(self.principal, Staff):
            self.masker.learn(details_behind(session, [key_of(number) for number in numbers]))
        if people := view.people():
            self.masker.learn(people)
        # Masked before it is flattened, because cutting a long text could split a phone number.
        fields = self.masker.mask_all(view.for_model())
        waiting: Flat = {"awaiting_confirmation": True} if needs_confirmation else {}
        return Outcome(
            tool.name, arguments, {"success": True, **waiting, **flatten(fields)}, card, needs_confirmation
        )
