"""Renders the HTML templates. They escape every value, so what people and records say stays text."""

import re
from functools import cache, partial

import jinja2

from prompts import label, say


def render(template: str, language: str, **values: object) -> str:
    return _environment(language).get_template(f"{template}.html").render(values)


def plain(text: str) -> str:
    """For widget labels, which Streamlit reads as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


@cache
def _environment(language: str) -> jinja2.Environment:
    missing = label(language, "common", None)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ui.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: missing if value is None else value,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["label"] = lambda code, group: label(language, group, code)
    environment.globals |= {
        "language": language,
        "t": partial(page_text, language),
        "say": partial(say, language),
    }
    return environment


def page_text(language: str, key: str, /, **values: object) -> str:
    return say(language, f"page.{key}", **values)
