import re

import jinja2
import pytest
from jinja2.meta import find_undeclared_variables

from prompts import LANGUAGES, language_of, load, say

FOR_MODELS_ONLY = {
    "unknown_tool", "invalid_json", "invalid_arguments", "missing_argument", "unverified_number",
    "unverified_words", "not_requested", "one_write_at_a_time",
}  # fmt: skip
# Any other blank is filled with a number.
SAMPLES = {"items": ["Mug"], "types": ["refund_only"], "doubts": ["amount_unknown"], "number": "A100"}
SAMPLES |= {"kind": "order", "status": "paid", "problem": "too long"}


def sentences(language, file):
    flat = {}
    for key, value in load(f"{language}/{file}").items():
        flat |= (
            {f"{key}.{name}": each for name, each in value.items()}
            if isinstance(value, dict)
            else {key: value}
        )
    return flat


def variables(source):
    environment = jinja2.Environment()
    environment.filters["label"] = str
    return find_undeclared_variables(environment.parse(source))


@pytest.mark.parametrize("file", ["refusals", "notes", "labels"])
def test_both_languages_have_the_same_sentences_with_the_same_blanks(file):
    english, chinese = (
        {key: variables(each) for key, each in sentences(name, file).items()} for name in ("en", "zh")
    )
    assert {key: each for key, each in english.items() if key not in FOR_MODELS_ONLY} == chinese


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("file", ["refusals", "notes"])
def test_every_refusal_and_note_renders_in_its_language(language, file):
    for key, source in sentences(language, file).items():
        text = say(language, f"{file}.{key}", **{name: SAMPLES.get(name, 2) for name in variables(source)})
        assert language_of(text) == language, key


def test_every_refusal_that_the_code_raises_has_a_sentence(request):
    files = [
        path for package in ("db", "tools") for path in (request.config.rootpath / package).rglob("*.py")
    ]
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    raised = set(re.findall(r'\b(?:Refusal|BadCall)\(\s*"(\w+)"', code))
    assert "not_found" in raised
    assert raised - sentences("en", "refusals").keys() == set()
