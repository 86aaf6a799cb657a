"""Scenario files: what they may hold, and reading and choosing them."""

import tomllib
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, PlainValidator, ValidationError, model_validator

import seed_data
from assistant.evaluation.expectations import Pattern, check_wordings
from assistant.evaluation.shop_state import COLUMNS
from assistant.manager import MAX_MESSAGE_LENGTH
from tools.registry import TOOLS

SHIPPED = Path(seed_data.__file__).with_name("scenarios")
# Every record that a tool is about is named in its result, whichever number the call gave.
_RESULT_FIELDS = ("order_no", "work_order_id", "refund_no")


class InvalidEvaluation(Exception):
    """A file or a choice of scenarios can't be used. The message says where and why."""


def _one_of(name: str, known: Collection[str], what: str) -> str:
    if name not in known:
        raise ValueError(f"{name} is not {what}. Use one of: {', '.join(known)}")
    return name


def _tool(name: str) -> str:
    return _one_of(name, TOOLS, "a tool")


def _call(text: object) -> Pattern:
    pattern = Pattern.parse(text)
    arguments = [name for tool in pattern.names for name in TOOLS[_tool(tool)].arguments.model_fields]
    for name in pattern.fields:
        _one_of(name, dict.fromkeys([*arguments, *_RESULT_FIELDS]), f"an argument of {pattern.names[0]}")
    return pattern


def _change(text: object) -> Pattern:
    pattern = Pattern.parse(text)
    table = _one_of("|".join(pattern.names), COLUMNS, "a table")
    for name in pattern.fields:
        _one_of(name, COLUMNS[table], f"a column of {table}")
    return pattern


Wordings = Annotated[str, AfterValidator(check_wordings)]


class ScriptedTurn(BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    say: str = Field(min_length=1, max_length=MAX_MESSAGE_LENGTH)
    confirms: bool = False
    calls: list[Annotated[Pattern, PlainValidator(_call)]] | None = None  # an empty list: no tool fits
    avoids: list[Annotated[str, AfterValidator(_tool)]] = []
    facts: list[Wordings] = []


class Script(BaseModel, frozen=True, extra="forbid"):
    customer: str | None = None
    guest: str | None = None
    staff: str | None = None
    turns: list[ScriptedTurn] = Field(min_length=1)
    changes: list[Annotated[Pattern, PlainValidator(_change)]] = []
    private: list[Wordings] = []

    @model_validator(mode="after")
    def _has_one_speaker(self) -> Self:
        if sum(map(bool, (self.customer, self.guest, self.staff))) != 1:
            raise ValueError("give one of customer (an id), guest (an order number) or staff (a name)")
        return self


class Scenario(Script, frozen=True):
    id: str  # language/file/name
    language: str


class _File(BaseModel, extra="forbid"):
    language: Literal["en", "zh"]
    scenarios: dict[str, Script] = Field(min_length=1)


def read_scenarios(paths: Iterable[Path]) -> list[Scenario]:
    """From files, and from the .toml files under folders, in order of id."""
    scenarios: dict[str, Scenario] = {}
    for path in paths:
        files = sorted(path.rglob("*.toml")) if path.is_dir() else [path]
        if not files:
            raise InvalidEvaluation(f"{path} holds no .toml files.")
        for file in files:
            for scenario in _read_file(file):
                if scenarios.setdefault(scenario.id, scenario) != scenario:
                    raise InvalidEvaluation(f"{file}: another file already has a scenario {scenario.id}.")
    return [scenarios[each] for each in sorted(scenarios)]


def choose(
    scenarios: Sequence[Scenario], language: str | None, globs: Collection[str], sample: int | None
) -> list[Scenario]:
    """A sample is evenly spaced, so it is the same on every run and each file gets its share."""
    chosen = [each for each in scenarios if language in (None, each.language)]
    for glob in globs:
        if not any(fnmatchcase(each.id, f"*{glob}*") for each in chosen):
            raise InvalidEvaluation(f"No scenario's id contains {glob}. `deskhand eval --list` prints them.")
    chosen = [
        each for each in chosen if not globs or any(fnmatchcase(each.id, f"*{glob}*") for glob in globs)
    ]
    if not chosen:
        raise InvalidEvaluation(f"No scenario is in the language {language}.")
    count = min(sample or len(chosen), len(chosen))
    return [chosen[place * len(chosen) // count] for place in range(count)]


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InvalidEvaluation(f"{file} can't be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InvalidEvaluation(f"{file} is not UTF-8. Save it as UTF-8.") from None


def explain(where: str, error: ValidationError) -> InvalidEvaluation:
    """One line for each problem. Places in a list count from 1."""
    lines = []
    for problem in error.errors():
        path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        why = "there is no such key" if problem["type"] == "extra_forbidden" else problem["msg"]
        lines.append(": ".join(filter(None, (where, path, why.removeprefix("Value error, ")))))
    return InvalidEvaluation("\n".join(lines))


def _read_file(file: Path) -> list[Scenario]:
    try:
        parsed = _File.model_validate(tomllib.loads(read_text(file)))
    except tomllib.TOMLDecodeError as error:
        raise InvalidEvaluation(f"{file} is not valid TOML: {error}") from None
    except ValidationError as error:
        raise explain(str(file), error) from None
    return [
        Scenario.model_construct(
            id=f"{parsed.language}/{file.stem}/{name}", language=parsed.language, **dict(script)
        )
        for name, script in parsed.scenarios.items()
    ]
