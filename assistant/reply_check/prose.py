"""How a sentence reads, whatever its facts: its language, and whether it says anything."""

import re

from assistant.reply_check.sentence import Sentence
from assistant.reply_check.words import HAN, cue

_WORD = re.compile(r"(?<![\w\[])[a-z]{2,}+(?![\d_])", re.ASCII)
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\u30fa\uac00-\ud7af]+")
_LOOP = re.compile(r"(.{1,24}?)\1{7,}")
_SHARED_CHARACTERS = 4


def is_in_language(sentence: Sentence) -> bool:
    """Names and quotations from the results or the person may be in any language."""
    text, known = sentence.text, sentence.known

    def own(pieces: list[str]) -> list[str]:
        return [each for each in pieces if each not in known.text and each not in known.said]

    if own(_OTHER_SCRIPT.findall(text)) or len(cue("other_language").findall(text)) > 1:
        return False
    if known.facts.language == "en":
        return len("".join(own(HAN.findall(text)))) * 2 <= len(_WORD.findall(text))
    if (
        HAN.search(re.sub(r"\(.{0,20}\)", "", text))
        and len("".join(HAN.findall(text))) > len(_WORD.findall(text)) / 2
    ):
        return True
    return (
        len(cue("english").findall(text)) < 2
        or text.strip(".") in known.text
        or any(each in text and len(each) > len(text) / 3 for each in known.free_texts)
    )


def is_looping(text: str) -> bool:
    return any(len(found[0]) >= 24 and found[1].strip(" -|") for found in _LOOP.finditer(text)) or bool(
        re.search(r"([^\s\d-])\1{23}", text)
    )


def is_stalling(sentence: Sentence, *, already: bool) -> bool:
    """ "Let me check", with nothing but courtesies around it. After one, courtesies alone count too."""
    if not already and not cue("stalling").search(sentence.text):
        return False
    clauses = [each.strip(" ,;—-.!。…~:") for each in sentence.clauses]
    if cue("proviso").search(
        re.sub(r"(?:check|see|look up|find out) (?:if|when)|give me a|确认一下", "", sentence.text)
    ):
        return False
    return not sentence.text.endswith("?") and all(
        not each or cue("courtesy").match(each) or (cue("stalling").search(each) and ": " not in each)
        for each in clauses
    )


def tells_of_results(sentence: Sentence, *, has_details: bool) -> bool:
    """Whether it gives something from this turn's results, beyond a number."""
    known, text = sentence.known, sentence.text
    if cue("denial").search(text) and any(not result.get("success") for _, result in known.facts.results):
        return True
    if not known.fresh_text:
        return has_details and bool(known.errors)
    if has_details:
        return True
    names = known.values(
        "carrier", "assignee", "operator", "location", "item", "title", "reason", "status_text"
    )
    if any(each in text and each in known.fresh_text for each in names):
        return True
    words = {each for each in _WORD.findall(text) if len(each) > 3 and not cue("small_talk").fullmatch(each)}
    pairs = {
        run[at : at + 2]
        for run in HAN.findall(cue("small_talk").sub(" ", text))
        for at in range(len(run) - 1)
    }
    return (
        sum(each in known.fresh_text for each in words) >= 2
        or sum(each in known.fresh_text for each in pairs) >= _SHARED_CHARACTERS
        or bool(cue("count").search(text))
    )
