"""The turn: read the message, look ahead, let the model word the answer, and finish whatever it leaves."""

import time
from collections.abc import Iterator

import structlog

from assistant.dialogue.memory import Memory
from assistant.dialogue.plan import Call, Plan
from assistant.dialogue.planner import Planner
from assistant.events import Event, ToolStarted
from assistant.models.interface import Model, ModelFailure
from assistant.reading import Reading, read_message
from assistant.setup import Setup
from assistant.trace import Caller
from assistant.turn import confirmation
from assistant.turn.closing import Closing
from assistant.turn.history import TURNS_REMEMBERED, History, compact_json
from assistant.turn.model_rounds import Ending, ModelRounds
from assistant.turn.transcript import Transcript
from db import people
from db.actions import get_actions, waiting_action
from db.conversations import latest_turns
from db.leases import Lease
from db.principals import Staff, principal_of
from db.records import Records
from db.tables.chat import Button
from tools.desk import Desk
from tools.dispatch import Dispatcher
from tools.grounding import Evidence
from tools.privacy.masker import Masker
from tools.privacy.patterns import name_candidates

log = structlog.get_logger()


class TurnRunner:
    def __init__(self, setup: Setup, lease: Lease) -> None:
        self._setup = setup
        self._lease = lease
        self._deadline = time.monotonic() + setup.turn_seconds
        self._memory = Memory.model_validate(lease.conversation.memory)
        self.masker = Masker(self._memory.placeholders)
        self._transcript = Transcript(self.masker)
        self._transcript.trace.language = lease.conversation.language
        self._closing = Closing(setup.database, lease, self._transcript, self._memory, self.masker)

    def run(self) -> Iterator[Event]:
        lease, transcript = self._lease, self._transcript
        if lease.conversation.held_by:
            transcript.trace.answered_by = "staff"
            yield self._closing.store(Plan())
            return

        verdict, plan = self._read()
        if verdict:
            transcript.trace.intent = "confirm" if verdict is Button.CONFIRM else "decline"
            settle = confirmation.confirm if verdict is Button.CONFIRM else confirmation.cancel
            yield from settle(lease, self._dispatcher, transcript, self._seen)
        else:
            yield from self._call(plan.reads, "look_ahead")
            yield from self._call(plan.background, "look_ahead", show=False)
            if self._setup.model and not plan.is_plain_handoff:
                yield from self._answer_with(self._setup.model, plan)
            else:
                yield from self._answer_with_templates(plan)
        yield from self._closing.close(plan, had_card=self._waiting is not None)

    def give_up(self) -> Iterator[Event]:
        """Ends a turn that can't be answered, so that the conversation goes on."""
        self._transcript.trace.guards.append("turn_failed")
        yield from self._transcript.say("turn_failed")
        yield self._closing.store(Plan(), keep_input=False)

    def _read(self) -> tuple[Button | None, Plan]:
        setup, conversation, turn = self._setup, self._lease.conversation, self._lease.turn
        trace, principal = self._transcript.trace, principal_of(conversation.owner)
        with setup.database.read() as session:
            records = Records(session, principal)
            self._history = History(latest_turns(session, conversation, TURNS_REMEMBERED, before=turn.id))
            self._waiting = waiting_action(session, conversation)
            seen_id = turn.seen_action_id
            self._seen = get_actions(session, conversation, [seen_id]).get(seen_id) if seen_id else None
            text = self._history.spelled_out(turn.text)
            reading = read_message(records, setup.classifier, text, conversation.language)
            trace.language = conversation.language if turn.button else reading.language
            trace.intent = reading.guess.intent.label

            numbers = [*self._history.numbers, *self._memory.focus.values()]
            numbers += [reference.number for reference in reading.whole.references]
            self.masker.keep(numbers)
            self._learn_personal_details(records, reading)
            evidence = Evidence([*self._history.said, text], numbers, self._history.last_question)
            self._dispatcher = Dispatcher(
                setup.tools,
                setup.database,
                setup.shop,
                principal,
                conversation.id,
                trace.language,
                self.masker,
                evidence,
            )
            if verdict := confirmation.verdict_of(
                turn, self._waiting, has_draft=self._memory.draft is not None
            ):
                return verdict, Plan()
            desk = Desk(records, setup.shop, trace.language, conversation.id)
            return None, Planner(desk, reading, self._memory, self._waiting, self._history.said).plan()

    def _learn_personal_details(self, records: Records, reading: Reading) -> None:
        session, message = records.session, reading.whole
        if not isinstance(records.principal, Staff):
            self.masker.learn(people.own_details(session, records.principal))
            return
        details = people.details_behind(session, [reference.key for reference in message.references])
        details.names |= people.known_names(session, name_candidates(message.typed))
        self.masker.learn(details)

    def _call(self, calls: list[Call], caller: Caller, *, show: bool = True) -> Iterator[Event]:
        for call in calls:
            yield ToolStarted(call.tool)
            outcome = self._dispatcher.call(call.tool, compact_json(call.arguments), by_model=False)
            yield self._transcript.record(outcome, caller, show=show)

    def _answer_with(self, model: Model, plan: Plan) -> Iterator[Event]:
        transcript, trace = self._transcript, self._transcript.trace
        looked_ahead = list(transcript.shown)
        self._closing.checkpoint()
        rounds = ModelRounds(model, self._dispatcher, transcript, self._history)
        try:
            ending = yield from rounds.run(plan.area, self._deadline)
            trace.guards += [ending.fault] if ending.fault else []
        except ModelFailure as failure:
            log.warning("model_failed", cause=failure.cause, detail=self.masker.mask(str(failure)))
            ending = Ending(failure.cause)
        if ending.fault:
            trace.fallback = ending.fault
            yield from self._answer_with_templates(plan)
            return

        trace.answered_by = "model"
        if transcript.proposal or transcript.has_handed_off:
            yield from transcript.report(looked_ahead + transcript.shown[-1:] * transcript.has_handed_off)
            return
        if not ending.states_facts:
            yield from transcript.report([outcome for outcome in transcript.shown if outcome.card])
        if transcript.reply.rstrip().endswith(("?", "？")) and not plan.write:
            transcript.choices = plan.choices
        elif plan.is_sure and (plan.write or plan.draft):
            # The person plainly asked for something, and the model only talked.
            yield from self._finish_plan(plan)

    def _answer_with_templates(self, plan: Plan) -> Iterator[Event]:
        transcript = self._transcript
        yield from transcript.report(transcript.shown)
        if plan.intents or not transcript.shown:
            yield from self._finish_plan(plan)

    def _finish_plan(self, plan: Plan) -> Iterator[Event]:
        transcript = self._transcript
        if plan.write:
            already_told = len(transcript.shown)
            yield from self._call([plan.write], "builtin")
            yield from transcript.report(transcript.shown[already_told:])
        for sentence in plan.sentences:
            yield from transcript.paragraph(sentence)
        transcript.choices = plan.choices
        if plan.listed or not plan.intents:
            options = (f"{place}. {choice}" for place, choice in enumerate(plan.choices, start=1))
            yield from transcript.paragraph("\n".join(options), repeats_card=True)
