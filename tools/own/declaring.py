"""Turns an operator's function into a tool that goes through the same dispatch as ours."""

import asyncio
import inspect
import re
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from pydantic import BaseModel

from db.numbers import key_of
from db.principals import Principal
from db.records import Records
from db.refusal import Refusal
from db.shop import Shop
from db.text import storable
from tools.desk import Desk
from tools.own.signatures import SUPPLIED, arguments_of
from tools.own.views import OwnProposal, OwnReceipt, OwnResult
from tools.registry import TOOLS
from tools.results import View
from tools.tool import Area, Tool

Function = Callable[..., object]


@dataclass(frozen=True)
class Context:
    """What a function gets if it has a parameter called `context`."""

    principal: Principal
    language: str
    shop: Shop
    action_id: str | None  # of a confirmed write: fit for the other system's idempotency key


class Decline(Refusal):
    """Raise it to tell the person why not. From a write, it promises that nothing was changed."""

    def __init__(self, reason: str) -> None:
        super().__init__("tool_declined", reason=storable(reason))


def own_tool(
    function: Function | None = None,
    *,
    title: str | Mapping[str, str] | None = None,
    writes: bool = False,
    staff_only: bool = False,
    seconds: float = 10,
) -> Any:
    """Declares a function as a tool. One with a built-in tool's name replaces it."""
    if function is None:
        return partial(own_tool, title=title, writes=writes, staff_only=staff_only, seconds=seconds)
    name, description = function.__name__, " ".join((inspect.getdoc(function) or "").split())
    if builtin := TOOLS.get(name):
        _check_replacement(function, builtin, writes=writes)
        own = _Own(function, title, builtin.writes, seconds, builtin)
        return replace(
            builtin,
            description=description or builtin.description,
            run=own.run,
            staff_only=staff_only or builtin.staff_only,
            is_outside=True,
        )
    if not re.fullmatch(r"\w{1,64}", name, re.ASCII):
        raise TypeError(f"{name}: providers take names of up to 64 ASCII letters, digits and underscores")
    if not description or "builtin" in inspect.signature(function).parameters:
        raise TypeError(f"{name} replaces no built-in tool, so it needs a docstring and can't take `builtin`")
    own = _Own(function, title, writes, seconds)
    return Tool(
        name,
        description,
        arguments_of(function),
        own.run,
        Area.ALL,
        preview=own.preview if writes else None,
        writes=writes,
        staff_only=staff_only,
        is_outside=True,
    )


def _check_replacement(function: Function, builtin: Tool, *, writes: bool) -> None:
    """It keeps the built-in tool's arguments and kind, since the built-in model goes on calling it."""
    if builtin.writes and not builtin.preview:
        raise TypeError(f"{builtin.name} can't be replaced")
    if writes and not builtin.writes:
        raise TypeError(f"{builtin.name} is called without asking, so its replacement can't write")
    offered = [*builtin.arguments.model_fields, *SUPPLIED]
    if unknown := [name for name in inspect.signature(function).parameters if name not in offered]:
        raise TypeError(f"{builtin.name} can't take {unknown[0]}. It may take: {', '.join(offered)}")


@dataclass(frozen=True)
class _Own:
    function: Function
    title: str | Mapping[str, str] | None
    writes: bool
    seconds: float
    builtin: Tool | None = None

    def preview(self, desk: Desk, arguments: BaseModel) -> View:
        given = self._given(desk, arguments)
        return OwnProposal.of(
            self._title(desk), {name: each for name, each in given.items() if each is not None}
        )

    def run(self, desk: Desk, arguments: BaseModel) -> View:
        given, wanted = self._given(desk, arguments), inspect.signature(self.function).parameters
        if "context" in wanted:
            given["context"] = Context(desk.records.principal, desk.language, desk.shop, desk.action_id)
        if self.builtin and "builtin" in wanted:
            given["builtin"] = (self.builtin.preview or self.builtin.run)(desk, arguments)
        desk.records.session.close()  # so that no connection is held while the other system thinks
        value = self._call(given)
        if not self.writes and isinstance(value, View) and type(value) is type(given.get("builtin")):
            return cast(View, value)
        return (OwnReceipt if self.writes else OwnResult).of(self._title(desk), value)

    def _given(self, desk: Desk, arguments: BaseModel) -> dict[str, Any]:
        wanted = inspect.signature(self.function).parameters
        return {name: _in_scope(desk.records, name, value) for name, value in arguments if name in wanted}

    def _call(self, given: dict[str, Any]) -> object:
        """A thread can't be stopped, so one that overruns is left behind, and its answer is ignored."""
        answer: Future[object] = Future()

        def work() -> None:
            try:
                value = self.function(**given)
                answer.set_result(asyncio.run(value) if inspect.iscoroutine(value) else value)
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=work, name="deskhand-own-tool", daemon=True).start()
        if wait([answer], self.seconds).done:
            return answer.result()
        # A refusal would say that nothing was changed, and a late write may still go through.
        raise TimeoutError(f"No answer in {self.seconds} s") if self.writes else Refusal("tool_timed_out")

    def _title(self, desk: Desk) -> str:
        title = self.title.get(desk.language) if isinstance(self.title, Mapping) else self.title
        return title or self.function.__name__.replace("_", " ").capitalize()


def _in_scope(records: Records, name: str, value: Any) -> Any:
    """A number reaches the function only if its record is this person's, and as the shop spells it."""
    match name, value:
        case "order_no", str():
            return records.order(value).order_no
        case "work_order_id", str():
            return records.work_order(value).number
        case "refund_no", str():
            return records.refund(value).refund_no
        case "tracking_no", str():
            if not (records.orders_in_parcel(value) or records.work_orders_replaced_by(value)):
                raise Refusal("not_found", kind="parcel", number=value)
            return key_of(value)
    return value
