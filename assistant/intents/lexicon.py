"""Find the concepts in a message, so that 退钱 and "money back" count as the same thing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_LONGEST_TERM = 6  # in tokens
_COURTESIES = frozenset({"hello", "thanks", "okay", "politeness"})


class Span(NamedTuple):
    tokens: list[str]
    concepts: tuple[str, ...]  # empty for a token that the lexicon doesn't list


class Lexicon:
    def __init__(self, terms_by_concept: Mapping[str, Iterable[str]]) -> None:
        # Terms are kept without spaces, so "goodmorning" matches as well.
        self._concepts: dict[str, tuple[str, ...]] = {}
        for concept, terms in terms_by_concept.items():
            for term in {term.replace(" ", "") for term in terms}:
                self._concepts[term] = (*self._concepts.get(term, ()), concept)

    def read(self, tokens: list[str]) -> list[Span]:
        """The message in spans, without its courtesies unless they are all that it has to say."""
        spans = list(self._split(tokens))
        rest = [span for span in spans if _COURTESIES.isdisjoint(span.concepts)]
        if not any(span.concepts and span.concepts != ("question",) for span in rest):
            return spans
        while rest[0].tokens in ([","], ["?"]):
            del rest[0]
        return rest[:-1] if rest[-1].tokens == [","] else rest

    def _split(self, tokens: list[str]) -> Iterator[Span]:
        """The longest term wins, so 不退了 is a change of mind rather than a refund."""
        start = 0
        while start < len(tokens):
            for end in range(min(start + _LONGEST_TERM, len(tokens)), start, -1):
                if concepts := self._concepts.get("".join(tokens[start:end]), ()):
                    break
            yield Span(tokens[start:end], concepts)
            start = end
