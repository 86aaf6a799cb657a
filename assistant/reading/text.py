"""What the words alone say: their language, their clauses, and whether they are a plain yes or no."""

import re
from functools import cache

from prompts import cue, load
from prompts.spelling import simplified

_PUNCTUATION = re.compile(r"[\s,.!。、~'’👍✅]")
_LONGEST_PLAIN_ANSWER = 48


def detect_language(text: str, current: str) -> str:
    """A number, an emoji or an "ok" doesn't switch the language."""
    han = len(re.findall("[一-鿿]", text))
    words = re.findall(r"(?<![\w@.#-])[A-Za-z']+(?![\w@-])", text, re.ASCII)
    if han:
        return "en" if len(words) > max(han, 2) or _opens_in_english(text) else "zh"
    if not words or (current == "zh" and len(words) == 1 and (is_plain_yes(text) or is_plain_no(text))):
        return current
    return "en"


def clause_spans(typed: str) -> list[tuple[int, int]]:
    breaks = [edge for match in cue("clause_break").finditer(_aligned(typed)) for edge in match.span()]
    edges = [0, *breaks, len(typed)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [(start, end) for start, end in spans if typed[start:end].strip()]


def clauses(typed: str) -> list[str]:
    """Each in the person's own spelling."""
    return [typed[start:end].strip() for start, end in clause_spans(typed)]


def after(cue_name: str, typed: str) -> str | None:
    """What follows the cue, in the person's own spelling."""
    match = cue(cue_name).search(_aligned(typed))
    return typed[match.end() :] if match else None


def trimmed(typed: str) -> str:
    return typed.strip(" \n,.;:!，。；：！、")


def is_plain_yes(text: str) -> bool:
    """The whole message agrees, and adds nothing: "ok?" and "yes, but…" don't count."""
    return _consists_of(text, "yes", ("courtesy",))


def is_yes_to(text: str, *verbs: str) -> bool:
    """A firm yes followed by one of these actions' verbs."""
    words = _PUNCTUATION.sub("", simplified(text)) if len(text) <= _LONGEST_PLAIN_ANSWER else ""
    manners = f"(?:{cue('courtesy').pattern})*"
    return any(
        re.fullmatch(f"(?:{cue('firm_yes').pattern}){manners}(?:{cue(name).pattern}){manners}", words, re.I)
        for name in (f"verb_{verb}" for verb in verbs)
        if name in load("cues")
    )


def is_plain_no(text: str) -> bool:
    return _consists_of(text, "no", ("courtesy", "hesitation"))


def is_plain_thanks(text: str) -> bool:
    return _consists_of(text, "thanks", ("around_thanks",))


def is_keeping_it(text: str) -> bool:
    """Such as 先不退了: a no to a refund, but not to withdrawing one."""
    return _consists_of(text, "keeping_it", ("no", "courtesy", "hesitation"))


def _aligned(typed: str) -> str:
    """Simplified without moving any character, so that a match in it can be cut out of what was typed."""
    text = simplified(typed)
    if len(text) == len(typed) and not re.search("[\u0300-\u036f]", typed):
        return text
    return "".join(simplified(char)[0] for char in typed)


def _consists_of(text: str, needed: str, allowed: tuple[str, ...]) -> bool:
    if len(text) > _LONGEST_PLAIN_ANSWER:
        return False
    return bool(_phrase(needed, allowed).fullmatch(_PUNCTUATION.sub("", simplified(text))))


@cache
def _phrase(needed: str, allowed: tuple[str, ...]) -> re.Pattern[str]:
    any_word = "|".join(cue(name).pattern for name in (needed, *allowed))
    return re.compile(f"(?:{any_word}){{0,4}}(?:{cue(needed).pattern})(?:{any_word}){{0,4}}", re.IGNORECASE)


def _opens_in_english(text: str) -> bool:
    """ "Where is my 电热水壶" is English that names a Chinese product."""
    return bool(re.match(r"\W*(?:[A-Za-z']+,? ){3}", text, re.ASCII))
