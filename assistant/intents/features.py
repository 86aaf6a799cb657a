"""Describe a message as a sparse vector of its wording and its concepts."""

import math
import zlib
from collections.abc import Iterator
from itertools import combinations, pairwise

from assistant.intents.lexicon import Lexicon
from assistant.intents.wording import tokenize

Vector = dict[int, float]

_CONCEPT_WINDOW = 4


class Featurizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def vector(self, text: str) -> Vector:
        """Hashed features. Each family has a fixed length, so a long message can't drown its concepts."""
        spans = self._lexicon.read(tokenize(text))
        if not spans:
            return {}
        tokens = [token for span in spans for token in span.tokens]
        concepts = [concept for span in spans for concept in span.concepts]
        families = (
            ("w", 1.0, set(_phrases(tokens))),
            ("s", 0.7, set(_spellings(tokens))),
            ("c", 0.7, set(concepts)),
            ("p", 0.7, set(_concept_patterns(concepts))),
        )
        return {
            zlib.crc32(f"{family} {feature}".encode()): length / math.sqrt(len(features))
            for family, length, features in families
            for feature in features
        }


def _phrases(tokens: list[str]) -> Iterator[str]:
    yield from tokens
    padded = ["^", *tokens, "$"]
    for size in (2, 3):
        for start in range(len(padded) - size + 1):
            yield " ".join(padded[start : start + size])


def _spellings(tokens: list[str]) -> Iterator[str]:
    """Pieces of English words, which survive typos and endings."""
    for word in (f"<{token}>" for token in tokens if len(token) > 2):
        for size in (3, 4):
            for start in range(len(word) - size + 1):
                yield word[start : start + size]


def _concept_patterns(concepts: list[str]) -> Iterator[str]:
    """Which concepts meet, and in what order: "if … refund" is not "want … refund"."""
    for first, second in pairwise(["^", *concepts, "$"]):
        yield f"{first} {second}"
    for index, first in enumerate(concepts):
        for second in concepts[index + 1 : index + _CONCEPT_WINDOW]:
            yield f"{first}>{second}"
    for first, second in combinations(sorted(set(concepts)), 2):
        yield f"{first}&{second}"
