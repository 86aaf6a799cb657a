"""Describe a message as a sparse vector of its wording and its concepts."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby, pairwise

from assistant.intents.lexicon import Span

Vector = dict[int, float]

_CONCEPT_WINDOW = 3


def vectorize(spans: list[Span]) -> Vector:
    """Map hashed features to their values. A family's features count for less as they grow in number."""
    tokens = [token for span in spans for token in span.tokens]
    concepts = [concept for span in spans for concept in span.concepts]
    outline = [span.concepts[0].upper() if span.concepts else span.tokens[0] for span in spans]
    families = (
        ("token", 0.45, set(tokens)),
        ("token pair", 0.35, set(_neighbours(tokens))),
        ("spelling", 0.25, set(_spellings(tokens))),
        ("concept", 0.6, set(concepts)),
        ("concept pair", 0.35, set(_concept_pairs(concepts))),
        ("closing concept", 0.35, _closing_concepts(spans)),
        ("outline", 0.35, set(_neighbours(outline))),
        ("shape", 0.2, set(_shape(spans))),
    )
    return {
        zlib.crc32(f"{family}:{feature}".encode()): weight / len(features) ** 0.25
        for family, weight, features in families
        for feature in features
    }


def _neighbours(sequence: Iterable[str]) -> Iterator[str]:
    return map(" ".join, pairwise(["^", *sequence, "$"]))


def _spellings(tokens: list[str]) -> Iterator[str]:
    """Pieces of English words, which survive typos and endings."""
    for word in (f"<{token}>" for token in tokens if len(token) > 2):
        for size in (3, 4):
            for start in range(len(word) - size + 1):
                yield word[start : start + size]


def _concept_pairs(concepts: list[str]) -> Iterator[str]:
    """Which concepts meet, and in what order: "cancel … refund" is not "refund … cancelled"."""
    yield from _neighbours(concepts)
    for index, first in enumerate(concepts, start=1):
        for second in concepts[index : index + _CONCEPT_WINDOW]:
            yield f"{first}>{second}"
    yield from map("&".join, combinations(sorted(set(concepts)), 2))


def _closing_concepts(spans: list[Span]) -> set[str]:
    """The last clause tends to hold the request, and those before it the story."""
    clauses = [list(run) for is_pause, run in groupby(spans, lambda span: span.is_pause) if not is_pause]
    return {concept for clause in clauses[-1:] for span in clause for concept in span.concepts}


def _shape(spans: list[Span]) -> Iterator[str]:
    """Length, and the share of it that the lexicon knows. Unknown words suggest another subject."""
    known = sum(1 for span in spans if span.concepts)
    yield f"length {len(spans).bit_length()}"
    yield f"known {4 * known // max(len(spans), 1)}"
