"""A tool returns a view: the listed fields and nothing else. The page draws it; a model reads it flat."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict

from db.people import PersonalDetails

NOT_RECORDED = "not recorded"
MAX_ROWS = 8
MAX_TEXT = 1200
NUMBER_FIELDS = ("order_no", "work_order_id", "refund_no", "tracking_no", "replacement_tracking_no")

Flat = dict[str, str | int | bool]


class View(BaseModel):
    """A field with a default is left out while it has that value; any other None reads "not recorded"."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    def for_model(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def people(self) -> PersonalDetails | None:
        """Names and addresses in it that the shop's records may not hold, for masking."""
        return None


class Card(BaseModel):
    """A view as it is stored. `kind`, the view's class name, picks its templates."""

    kind: str
    fields: dict[str, Any]

    @classmethod
    def of(cls, view: View) -> "Card":
        return cls(kind=type(view).__name__, fields=view.model_dump(mode="json"))

    def numbers(self) -> list[tuple[str, str]]:
        """Every record number in it, in order, each with its field's name."""
        return list(dict.fromkeys(_numbers(self.fields)))


def flatten(fields: dict[str, Any], prefix: str = "") -> Flat:
    """`{"events": [{"at": …}]}` becomes `{"events_1": "at: …"}`."""
    flat: Flat = {}
    for name, value in fields.items():
        if not isinstance(value, list):
            flat[prefix + name] = _cell(value)
            continue
        if not value:
            flat[prefix + name] = "none"
        for position, row in enumerate(value[:MAX_ROWS], start=1):
            key = f"{prefix}{name}_{position}"
            if not isinstance(row, dict):
                flat[key] = _cell(row)
            elif any(isinstance(each, list) for each in row.values()):
                flat |= flatten(row, f"{key}_")
            else:
                flat[key] = "; ".join(f"{column}: {_cell(each)}" for column, each in row.items())
        if len(value) > MAX_ROWS:
            flat[f"{prefix}{name}_cut"] = f"only the first {MAX_ROWS} of {len(value)} are listed"
    return flat


def failure(code: str, sentence: str) -> Flat:
    return {"success": False, "code": code, "error": sentence}


def _cell(value: str | int | bool | None) -> str | int | bool:
    if value is None:
        return NOT_RECORDED
    return f"{value[:MAX_TEXT]}… (cut)" if isinstance(value, str) and len(value) > MAX_TEXT else value


def _numbers(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in fields.items():
        if name in NUMBER_FIELDS and value:
            yield name, value
        elif isinstance(value, list):
            for row in value:
                yield from _numbers(row) if isinstance(row, dict) else ()
