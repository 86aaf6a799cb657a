"""The built-in model's part of a turn: it carries out the plan, and words the results from templates."""

from collections.abc import Iterable, Iterator

from assistant.dialogue.goals import GOALS
from assistant.dialogue.plan import Call
from assistant.events import Event, ToolStarted
from assistant.trace import Caller
from assistant.turn.history import compact_json, is_question
from assistant.turn.state import TurnState
from prompts import cue
from tools.dispatch import Outcome


def look_ahead(turn: TurnState) -> Iterator[Event]:
    yield from _call(turn, turn.plan.reads, "look_ahead")
    yield from _call(turn, turn.plan.background, "look_ahead", show=False)


def answer(turn: TurnState) -> Iterator[Event]:
    """The whole answer, when there is no model or its answer can't stand."""
    transcript = turn.transcript
    turn.check_lease()
    yield from transcript.report([each for each in transcript.shown if not _is_a_detour(turn, each)])
    if turn.plan.intents or not transcript.shown:
        yield from _finish_plan(turn)


def fill_gaps(turn: TurnState, *, states_facts: bool) -> Iterator[Event]:
    """Adds what a model's answer left out: the results, or the next step of a plain request."""
    transcript, plan, proposal = turn.transcript, turn.plan, turn.transcript.proposal
    has_asked = is_question(transcript.reply)
    if not states_facts:
        # A refused try at the write that then went through is of no interest.
        told = [each for each in transcript.shown if not (proposal and each.name == proposal.name)]
        yield from transcript.report([each for each in told if not _is_a_detour(turn, each)])
    elif not transcript.has_acted and not cue("says_why_not").search(transcript.reply):
        refused = {call.tool for call in plan.reads}
        yield from transcript.report(
            [each for each in transcript.shown if each.problem and each.name in refused]
        )
    if transcript.has_acted:
        return
    is_answered = turn.was_a_policy_question or _has_found_the_record(turn)
    if has_asked and not plan.write:
        transcript.choices = plan.choices
    elif plan.is_sure and (plan.write or plan.draft) and not is_answered:
        yield from _finish_plan(turn)
    else:
        plan.draft = None  # its question was never put, so the next message is no answer to it


def _is_a_detour(turn: TurnState, outcome: Outcome) -> bool:
    """A list or a dead end that a model wandered into, on the way to a request that we understood."""
    plan = turn.plan
    is_planned = any(call.tool == outcome.name for call in plan.reads)
    is_a_result = outcome.card is not None and outcome.name != "query_recent_records"
    has_an_answer = plan.reads or (plan.is_sure and (plan.write or plan.sentences))
    return bool(has_an_answer) and not (is_planned or is_a_result)


def _has_found_the_record(turn: TurnState) -> bool:
    """We would have asked which one to look up, but the model picked one itself."""
    draft = turn.plan.draft
    if draft is None or GOALS[draft.intent].writes:
        return False
    return any(each.card and each.name == GOALS[draft.intent].tool for each in turn.transcript.shown)


def _finish_plan(turn: TurnState) -> Iterator[Event]:
    transcript, plan = turn.transcript, turn.plan
    if plan.write:
        already_told = len(transcript.shown)
        yield from _call(turn, [plan.write], "builtin")
        yield from transcript.report(transcript.shown[already_told:])
    for sentence in plan.sentences:
        yield from transcript.paragraph(sentence)
    transcript.choices = plan.choices
    if plan.listed or not plan.intents:
        options = (f"{place}. {choice}" for place, choice in enumerate(plan.choices, start=1))
        yield from transcript.paragraph("\n".join(options), repeats_card=True)


def _call(turn: TurnState, calls: Iterable[Call], caller: Caller, *, show: bool = True) -> Iterator[Event]:
    for call in calls:
        yield ToolStarted(call.tool)
        outcome = turn.dispatcher.call(call.tool, compact_json(call.arguments), by_model=False)
        yield turn.transcript.record(outcome, caller, show=show)
