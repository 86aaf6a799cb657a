"""Works out which records a status word is said of."""

from collections.abc import Collection
from dataclasses import dataclass

from assistant.reply_check.knowledge import Record
from assistant.reply_check.sentence import Mention, Sentence
from assistant.reply_check.words import cue

_GOODS = {"order", "parcel"}
_JOINERS = {"and", "、", "和", "与", "及"}


@dataclass(frozen=True)
class Subject:
    kind: str | None  # None where the sentence doesn't say
    anchors: tuple[Mention, ...]  # the numbers or goods that narrow it down; the status holds for each


def subject_of(sentence: Sentence, start: int, end: int, kinds: Collection[str]) -> Subject:
    """`kinds` are those that the status word can describe."""
    first, last = sentence.bounds(start)
    before = [each for each in sentence.mentions if each.end <= start][::-1][:12]
    after = [each for each in sentence.mentions if end <= each.start < last][:4]
    # "approved your refund" and "Delivered: SO1" put their subject second.
    objects = [each for each in after if _is_only_an_article(sentence.text[end : each.start])]
    inside = [each for each in sentence.mentions if start <= each.start < end]
    near = [each for each in before if each.start >= first]
    heads = [each for each in before if not _is_aside(sentence, each)]
    fitting = {*kinds, *(_GOODS if _GOODS & set(kinds) else ())}
    # "The kettle" may stand for its order, its refund or its ticket, so it settles only a word about goods.
    telling = [each for each in [*inside, *objects, *heads] if not each.is_goods or set(kinds) <= _GOODS]
    kind = next((each.kind for each in telling if each.kind in fitting), None)

    named = [each for each in [*inside, *near, *after, *before] if each.records or each.number]
    own = [each for each in named if each.kind == kind and each.number and each.start < start]
    anchor = next(iter(named), None)
    if anchor and not anchor.number and own and set(own[0].records) <= set(anchor.records):
        anchor = own[0]
    if anchor and anchor not in near + after and near and _moves_on(sentence, start):
        anchor = None
    if anchor is None and sentence.topic and cue("same_topic").match(sentence.text):
        return Subject(
            kind or (sentence.topic.kind if sentence.topic.kind in fitting else None), (sentence.topic,)
        )
    return Subject(kind, _with_those_joined(sentence, anchor) if anchor else ())


def records_meant(sentence: Sentence, kinds: Collection[str], anchor: Mention | None) -> list[Record]:
    records = sentence.known.of_kind(*kinds)
    if anchor is None:
        return [each for each in records if each.is_fresh] or records
    if own := [each for each in anchor.records if each.kind in kinds]:
        if not anchor.is_goods:
            return own
        records = [each for each in records if each.kind not in _GOODS]
    related = [each for each in records if any(each.is_related(other) for other in anchor.records)]
    # A list of records doesn't say which belongs to which order.
    return own + (related or [each for each in records if anchor.records and "order_no" not in each.fields])


def topic_after(sentence: Sentence) -> Mention | None:
    """What "it" or a bare "Status:" in the next sentence will mean, if that is plain."""
    heads = [each for each in sentence.mentions if not _is_aside(sentence, each)]
    named = sentence.numbers or ([sentence.topic] if sentence.topic else [])
    if not named or len({each.kind for each in named}) < len(named):
        return None
    is_displaced = heads and heads[0].kind != named[0].kind and {heads[0].kind, named[0].kind} != _GOODS
    return None if is_displaced and named[0].kind else named[0]


def _moves_on(sentence: Sentence, start: int) -> bool:
    """Whether this clause is about other records than the one named before it."""
    before = sentence.before(start)
    return bool(cue("several").search(before) or cue("told_apart").search(before))


def _is_only_an_article(gap: str) -> bool:
    return gap.strip(" :的了") in ("", "the", "your", "a", "this", "that", "您")


def _is_aside(sentence: Sentence, mention: Mention) -> bool:
    """In "the refund for order SO1", the order isn't the subject."""
    return sentence.follows("aside", mention.start)


def _with_those_joined(sentence: Sentence, anchor: Mention) -> tuple[Mention, ...]:
    joined = [anchor]
    for each in reversed(sentence.numbers):
        if each.end <= joined[-1].start and sentence.text[each.end : joined[-1].start].strip() in _JOINERS:
            joined.append(each)
    return tuple(joined)
