"""An arguments model from a function's signature."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, create_model

from tools.results import NUMBER_FIELDS
from tools.schema import flat_schema
from tools.tool import Source

SUPPLIED = ("context", "builtin")  # by Deskhand, never by a model


def arguments_of(function: Callable[..., object]) -> type[BaseModel]:
    """Raises TypeError for a parameter that no flat schema can describe."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in SUPPLIED:
            continue
        if name not in hints:
            raise TypeError(f"{function.__name__}: give the parameter {name} a type")
        hint: Any = Annotated[hints[name], Source.NUMBER] if name in NUMBER_FIELDS else hints[name]
        fields[name] = (hint, ... if parameter.default is parameter.empty else parameter.default)
        allowed = (
            ("string",) if name in NUMBER_FIELDS else ("string", "integer", "number", "boolean", "array")
        )
        if not _is_one_of(hint, allowed):
            raise TypeError(f"{function.__name__}: {name} must be one of: {', '.join(allowed)}")
    return create_model("Arguments", **fields)


def _is_one_of(hint: Any, types: tuple[str, ...]) -> bool:
    try:
        schema = flat_schema(create_model("Argument", value=hint))["properties"]["value"]
    except ValueError:  # a union
        return False
    return schema.get("type") in types and schema.get("items", {}).get("type") != "object"
