"""Record numbers, phone numbers and placeholders."""

import re

from assistant.reply_check.amounts import amounts_in
from assistant.reply_check.sentence import Sentence

_PLACEHOLDER = re.compile(r"\[[a-z]++_\d++\]")
_SPACED_PHONE = re.compile(r"(?<![a-z\d:.-])\(?\d{3,4}\)?[ .-]\d{3,4}[ .-]\d{3,4}(?!\d)")
_SHORT_NUMBER = re.compile(
    r"(?:#|\b(?:order|ticket|refund|number|no\.|ending in|call) "
    r"|单号?[是为:]? ?|尾号 ?|拨打 ?)(\d{3,4})(?![\d.年-])"
)


def are_known(sentence: Sentence) -> bool:
    known, text = sentence.known, sentence.text
    for placeholder in _PLACEHOLDER.findall(text):
        if placeholder not in known.facts.placeholders or placeholder[1:-1] not in known.tokens:
            return False
    unknown = [each for each in sentence.numbers if not each.records and each.number not in known.tokens]
    amounts = [each.span for each in amounts_in(text)] if unknown else []
    numbers = [
        each.number or "" for each in unknown if not any(start <= each.start < end for start, end in amounts)
    ]
    if numbers := numbers + _SPACED_PHONE.findall(text):
        sources = f"{known.text}\n{known.said}"
        respelled = {_bare(each) for each in [*known.tokens, *known.missing, *_SPACED_PHONE.findall(sources)]}
        respelled |= {each.lstrip("abcdefghijklmnopqrstuvwxyz") for each in respelled}
        if not all(_bare(number) in respelled for number in numbers):
            return False
    return all(any(token.endswith(end) for token in known.tokens) for end in _SHORT_NUMBER.findall(text))


def _bare(number: str) -> str:
    return re.sub(r"[^a-z0-9]", "", number)
