"""How a tool is declared."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cached_property
from typing import Any, get_type_hints

from jsonschema import Draft202012Validator
from pydantic import BaseModel

from tools.desk import Desk
from tools.results import View
from tools.schema import flat_schema


class Area(Flag):
    """What a message is about. A model is sent the tools of that area."""

    ORDERS = auto()
    WORK_ORDERS = auto()
    REFUNDS = auto()
    GENERAL = auto()
    ALL = ORDERS | WORK_ORDERS | REFUNDS | GENERAL


class Source(Enum):
    """Marks an argument that a model may not make up: `Annotated[str, Source.NUMBER]`."""

    NUMBER = auto()  # typed by the person, or seen in an earlier result
    WORDS = auto()  # rests on what the person said


Run = Callable[[Desk, Any], View]


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    run: Run
    area: Area
    preview: Run | None = None  # checks a write and describes it; `run` then waits for the person's yes
    writes: bool = False
    staff_only: bool = False
    asked_by: str | None = None  # a cue that the person's words must match before a model may propose this
    is_outside: bool = False  # `run` calls another system, so it can't be part of a transaction

    @cached_property
    def schema(self) -> dict[str, Any]:
        return flat_schema(self.arguments)

    @cached_property
    def validator(self) -> Draft202012Validator:
        return Draft202012Validator(self.schema)

    def arguments_from(self, source: Source) -> list[str]:
        return [name for name, field in self.arguments.model_fields.items() if source in field.metadata]


def tool(
    area: Area,
    *,
    preview: Run | None = None,
    writes: bool = False,
    staff_only: bool = False,
    asked_by: str | None = None,
) -> Callable[[Run], Tool]:
    """Declares `function(desk, arguments)` as a tool. Its docstring is what the model reads."""

    def declare(function: Run) -> Tool:
        return Tool(
            name=function.__name__,
            description=" ".join((inspect.getdoc(function) or "").split()),
            arguments=get_type_hints(function)["arguments"],
            run=function,
            area=area,
            preview=preview,
            writes=writes or preview is not None,
            staff_only=staff_only,
            asked_by=asked_by,
        )

    return declare
