"""Whatever an operator's function returns, as a titled list of facts that one card can show."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Self

from pydantic_core import to_jsonable_python

from db.people import PersonalDetails
from db.text import storable
from tools.results import NUMBER_FIELDS, View

MAX_FACTS = 60

_RESERVED = ("success", "awaiting_confirmation")  # a model reads these as our own verdict
_PERSON = re.compile(r"(?:^|_)(?:(?:customer|recipient|receiver|contact|full)_name|recipient)(?:_\d+)?$")
_PLACE = re.compile(r"(?:^|_)address(?:_|$)")


class Fact(View):
    name: str
    value: str | None


class OwnView(View):
    title: str
    facts: list[Fact]
    # Repeated from the facts, so that "it" in the next message means this record.
    order_no: str | None = None
    work_order_id: str | None = None
    refund_no: str | None = None
    tracking_no: str | None = None

    @classmethod
    def of(cls, title: str, value: object) -> Self:
        plain = to_jsonable_python(value)
        if not isinstance(plain, dict):
            plain = {} if plain is None else {"result": plain}
        facts = list(_facts(plain))
        if len(facts) > MAX_FACTS:
            facts[MAX_FACTS:] = [Fact(name="more", value=f"+{len(facts) - MAX_FACTS}")]
        numbers = {fact.name: fact.value for fact in facts if fact.name in NUMBER_FIELDS}
        return cls(title=title, facts=facts, **numbers)

    def for_model(self) -> dict[str, Any]:
        return {
            f"{each.name}_given" if each.name in _RESERVED else each.name: each.value for each in self.facts
        }

    def people(self) -> PersonalDetails:
        given = [(fact.name.lower(), fact.value) for fact in self.facts if fact.value and fact.value.strip()]
        return PersonalDetails(
            names={value for name, value in given if _PERSON.search(name)},
            addresses={value for name, value in given if _PLACE.search(name)},
        )


class OwnResult(OwnView):
    pass


class OwnProposal(OwnView):
    pass


class OwnReceipt(OwnView):
    pass


class OutcomeUnknown(View):
    """The receipt of an outside write, from just before it is sent until it has answered."""


def _facts(values: Mapping[Any, Any], prefix: str = "") -> Iterator[Fact]:
    for key, value in values.items():
        name = storable(f"{prefix}{key}")
        if value and isinstance(value, dict | list):
            yield from _facts(value if isinstance(value, dict) else dict(enumerate(value, 1)), f"{name}_")
        else:
            yield Fact(name=name, value=None if value in (None, [], {}) else storable(str(value)))
