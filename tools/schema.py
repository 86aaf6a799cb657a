"""A flat JSON Schema from a Pydantic model: some providers reject `$ref` and `anyOf`."""

from typing import Any

from pydantic import BaseModel

_NOISE = ("title", "default", "$defs")


def flat_schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema()
    return _flatten(schema, schema.get("$defs", {}))


def _flatten(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    node = dict(node)
    if "anyOf" in node:  # an optional argument is simply left out, so null isn't offered
        (choice,) = (each for each in node.pop("anyOf") if each.get("type") != "null")
        node |= choice
    if "$ref" in node:
        node = definitions[node.pop("$ref").rpartition("/")[2]] | node
    if "items" in node:
        node["items"] = _flatten(node["items"], definitions)
    if "properties" in node:
        node["properties"] = {name: _flatten(each, definitions) for name, each in node["properties"].items()}
    return {key: value for key, value in node.items() if key not in _NOISE}
