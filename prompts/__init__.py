"""Deskhand's words: what it says in each language, what it listens for, and what it tells a model."""

import re
import tomllib
from functools import cache, partial
from importlib.resources import files
from typing import Any

import jinja2

LANGUAGES = ("zh", "en")


def say(language: str, key: str, /, **values: object) -> str:
    """Fills in a template: `refusals.not_found` is `not_found` in `<language>/refusals.toml`."""
    return _template(language, key).render(values).strip()


def label(language: str, group: str, code: str | None) -> str:
    """The name of a status or another code. One that we don't know is the shop's own word, and stays."""
    labels: dict[str, dict[str, str]] = load(f"{language}/labels")
    return labels["common"]["not_recorded"] if code is None else labels[group].get(code, code)


def language_for(locale: str | None) -> str:
    """From a browser's locale or an Accept-Language header."""
    return "zh" if (locale or "").lower().startswith("zh") else "en"


def language_of(text: str) -> str:
    return "zh" if re.search("[一-鿿]", text) else "en"


@cache
def cue(name: str) -> re.Pattern[str]:
    """One of the patterns in `cues.toml`, which lists each as its alternatives."""
    alternatives = "|".join(load("cues")[name])
    return re.compile(alternatives, re.IGNORECASE | re.ASCII)


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _template(language: str, key: str) -> jinja2.Template:
    file, *path = key.split(".")
    source: Any = load(f"{language}/{file}")
    for name in path:
        source = source[name]
    return _environment(language).from_string(source)


@cache
def _environment(language: str) -> jinja2.Environment:
    missing = label(language, "common", None)
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, finalize=lambda value: missing if value is None else value
    )
    environment.filters["label"] = lambda code, group: label(language, group, code)
    environment.globals["say"] = partial(say, language)
    return environment
