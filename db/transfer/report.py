"""What an import tells the person who ran it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

_EXAMPLES_OF_A_PROBLEM = 5
_PROBLEMS_BEFORE_GIVING_UP = 1000
_MOST_NOTES = 50
_QUOTED_CHARACTERS = 60

# Called with the stage, the rows done, and the rows in all (None while reading).
Stage = Literal["reading", "checking", "writing"]
Progress = Callable[[Stage, int, int | None], None]


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…")


@dataclass(frozen=True)
class Problem:
    row: int | None  # as a spreadsheet numbers it; None for the file as a whole
    column: str | None  # by the file's own heading
    cause: str
    fix: str

    def __str__(self) -> str:
        place = ", ".join(
            f"{name} {value}" for name, value in (("row", self.row), ("column", self.column)) if value
        )
        return f"{place}{': ' if place else ''}{self.cause}. {self.fix}."


class InvalidFile(Exception):
    """Nothing was changed. `more` counts further problems like those listed."""

    def __init__(self, problems: list[Problem], more: int = 0) -> None:
        super().__init__(problems, more)
        self.problems = problems
        self.more = more

    @classmethod
    def because(cls, cause: str, fix: str, row: int | None = None) -> "InvalidFile":
        return cls([Problem(row, None, cause, fix)])

    def __str__(self) -> str:
        rest = [f"… and at least {self.more} more like these."] if self.more else []
        return "\n".join([*map(str, self.problems), *rest])


class BadValue(Exception):
    """Whoever catches this fills in the place, if the code that raised it didn't know."""

    def __init__(self, cause: str, fix: str, column: str | None = None, row: int | None = None) -> None:
        super().__init__(cause)
        self.problem = Problem(row, column, cause, fix)


@dataclass
class ImportReport:
    """Counts are of records: orders, work orders, log entries, tracking events or refunds."""

    dry_run: bool = False
    rows: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0  # records in which a change made in Deskhand won over the file
    unowned: int = 0  # orders or work orders that belong to no customer
    ignored_rows: int = 0
    ignored_headings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Findings:
    """Collects problems and notes in bounded space, however long the file."""

    def __init__(self, headings: Mapping[str, str]) -> None:
        self._headings = headings
        self.problems: list[Problem] = []
        self._alike: Counter[tuple[str | None, str]] = Counter()
        self._notes: dict[str, tuple[int, int]] = {}

    def refuse(self, error: BadValue, row: int, column: str | None = None) -> None:
        column = error.problem.column or column
        self._alike[column, error.problem.fix] += 1
        if self._alike[column, error.problem.fix] <= _EXAMPLES_OF_A_PROBLEM:
            heading = column and self._headings.get(column, column)
            self.problems.append(replace(error.problem, row=error.problem.row or row, column=heading))
        if self._alike.total() >= _PROBLEMS_BEFORE_GIVING_UP:
            self.raise_problems()

    def raise_problems(self) -> None:
        if self.problems:
            problems = sorted(self.problems, key=lambda problem: problem.row or 0)
            raise InvalidFile(problems, more=self._alike.total() - len(problems))

    def note(self, row: int, text: str) -> None:
        if text not in self._notes and len(self._notes) >= _MOST_NOTES:
            text = "Further notes are not listed"
        first, count = self._notes.get(text, (row, 0))
        self._notes[text] = first, count + 1

    def notes(self) -> list[str]:
        return [
            f"{text} (row {first}{f' and {count - 1} more' if count > 1 else ''})."
            for text, (first, count) in self._notes.items()
        ]
