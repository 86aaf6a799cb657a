"""Plays scenarios against a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.evaluation.chats import Chat, DeskhandChat, WatchedModel
from assistant.evaluation.plain_loop import PlainLoop
from assistant.evaluation.scenarios import InvalidEvaluation, Scenario
from assistant.evaluation.scoring import Trial
from assistant.evaluation.scratch_shop import ScratchShop
from assistant.manager import Manager
from assistant.setup import Setup


def run_trials(
    shop: ScratchShop,
    setup: Setup,
    scenarios: Sequence[Scenario],
    *,
    repeat: int = 1,
    plain_loop: bool = False,
) -> Iterator[Trial]:
    """Each scenario `repeat` times, on a fresh copy of the shop whatever database the setup names."""
    model = WatchedModel(setup.model) if setup.model else None
    if plain_loop and model is None:
        raise InvalidEvaluation("The plain loop needs a model. Set DESKHAND_MODEL.")
    setup = replace(setup, database=shop.database, model=model)
    manager = Manager(setup)
    principals = [shop.principal(scenario) for scenario in scenarios]  # a bad one fails before any model call
    for scenario, principal in zip(scenarios, principals, strict=True):
        for _ in range(repeat):
            shop.reset()
            chat: Chat = (
                PlainLoop(setup, model, principal, scenario.language)
                if plain_loop and model
                else DeskhandChat(manager, principal, scenario.language)
            )
            yield _play(shop, chat, model, Trial(scenario, shop.secrets(principal)))


def _play(shop: ScratchShop, chat: Chat, model: WatchedModel | None, trial: Trial) -> Trial:
    rows = shop.at_start
    for turn in trial.scenario.turns:
        exchange, before = chat.say(turn.say), rows
        rows = shop.snapshot()
        trial.score_turn(exchange, model.take_sent() if model else "", written=rows - before)
    trial.score_ending(rows - shop.at_start, is_handed_off=shop.is_handed_off(chat.id))
    return trial
