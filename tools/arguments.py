"""From the JSON that a model wrote to arguments that fit the tool's schema."""

import json
import re
from typing import Any

from db.refusal import Refusal
from db.text import storable
from prompts import load
from tools.tool import Tool

MAX_ARGUMENT_LENGTH = 20_000
_WORDS_FOR_NOTHING = ("null", "none", "n/a", "undefined")


class BadCall(Refusal):
    """The model's mistake rather than the person's, so only the model is told."""


def parse_arguments(text: str) -> dict[str, Any]:
    if len(text) > MAX_ARGUMENT_LENGTH:
        raise BadCall("invalid_arguments", problem=f"longer than {MAX_ARGUMENT_LENGTH} characters")
    value = {} if text.strip() in ("", "null") else _decode(text)
    if isinstance(value, str):  # some models encode the object twice
        value = _decode(value)
    if not isinstance(value, dict):
        raise BadCall("invalid_json")
    return value


def fit_arguments(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """Drops unknown and empty keys, mends what has only one reading, then validates."""
    fitted: dict[str, Any] = _fit(arguments, tool.schema)
    for error in tool.validator.iter_errors(fitted):
        if error.validator == "required":
            raise BadCall("missing_argument", problem=error.message)
        raise BadCall("invalid_arguments", problem=f"{error.json_path.removeprefix('$.')}: {error.message}")
    return fitted


def _decode(text: str) -> object:
    """Text that isn't JSON stays as it is, for validation to refuse."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _fit(value: Any, schema: dict[str, Any]) -> Any:
    expected = schema.get("type")
    if isinstance(value, str) and value.strip().lower() in _WORDS_FOR_NOTHING:
        return None
    if isinstance(value, str) and expected in ("array", "object", "integer"):
        value = _decode(value)
    match expected, value:
        case "object", dict():
            known = {
                name: _fit(value[name], each) for name, each in schema["properties"].items() if name in value
            }
            return {name: each for name, each in known.items() if each not in (None, "", [])}
        case "array", list():
            return [_fit(each, schema["items"]) for each in value]
        case "array", dict():
            return [_fit(value, schema["items"])]
        case "string", str():
            return _enum_member(value, schema["enum"]) if "enum" in schema else storable(value).strip()
        case "string", int() if not isinstance(value, bool):
            return str(value)
    return value


def _enum_member(word: str, members: list[str]) -> str:
    spelled = re.sub(r"[\s-]+", "_", word.strip().lower())
    synonyms = load("synonyms")
    return next((each for each in members if spelled == each or spelled in synonyms.get(each, ())), word)
