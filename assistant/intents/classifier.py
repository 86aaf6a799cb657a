"""Load or train the classifier, and turn its scores into a guess."""

import hashlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np
import structlog

from assistant.intents.examples import read_concepts, read_examples, shipped_files
from assistant.intents.features import vectorize
from assistant.intents.intent import LEARNED, Intent
from assistant.intents.lexicon import Lexicon
from assistant.intents.weights import Weights

log = structlog.get_logger()

_OWN_EXAMPLE_WEIGHT = 5  # so that an operator's few lines are heard among the thousands shipped
_THRESHOLD = 0.5
_REFUND_THRESHOLD = 0.65  # starting a refund that nobody asked for is the costliest mistake
_REAL_CHANCE = 0.1
_SHARPNESS = 2.0  # turns margins into probabilities; fitted by cross-validation on the examples
_SAME_LABEL = np.array([[one.label == other.label for other in LEARNED] for one in LEARNED], np.float64)


@dataclass(frozen=True)
class Guess:
    intent: Intent
    confidence: float  # in the intent's label, so doubt between siblings doesn't lower it
    ranked: tuple[Intent, ...]  # the best three, to offer as choices
    plausible: tuple[Intent, ...] = ()  # those of them with a real chance


_NO_WORDS = Guess(Intent.UNSURE, 0.0, (Intent.LOGISTICS, Intent.WORK_ORDER_STATUS, Intent.HUMAN))


class Classifier:
    """Reads a message's intent. It never changes once loaded, so threads can share it."""

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self._lexicon = lexicon
        self._weights = weights

    @classmethod
    def load(cls, cache_folder: Path, own_examples: Path | None = None) -> Self:
        """Use the cached weights for these examples, training them first if there are none."""
        examples = [example for file in shipped_files() for example in read_examples(file)]
        if own_examples:
            examples += read_examples(own_examples) * _OWN_EXAMPLE_WEIGHT
        concepts = read_concepts()
        lexicon = Lexicon(concepts)
        path = cache_folder / f"intents-{_fingerprint(examples, concepts)}.npz"
        weights = Weights.read(path)
        if weights is None:
            from assistant.intents.training import train

            weights = train(lexicon, examples)
            try:
                weights.write(path)
            except OSError as error:
                log.warning("intent_cache_not_written", folder=str(cache_folder), reason=error.strerror)
        return cls(lexicon, weights)

    def classify(self, text: str) -> Guess:
        spans = self._lexicon.read(text)
        if not spans:
            return _NO_WORDS
        odds = np.exp(_SHARPNESS * self._weights.scores(vectorize(spans)))
        of_intent = odds / odds.sum()
        of_label = _SAME_LABEL @ of_intent
        # The likeliest intent of the likeliest label leads, and the rest follow on their own merits.
        best = np.lexsort((of_intent, of_label.round(9)))[-1]
        others = [index for index in np.argsort(-of_intent) if index != best]
        ranked = tuple(LEARNED[index] for index in (best, *others[:2]))
        confidence = min(float(of_label[best]), 1.0)
        needed = _REFUND_THRESHOLD if ranked[0] is Intent.REFUND_REQUEST else _THRESHOLD
        plausible = tuple(each for each in ranked if of_intent[LEARNED.index(each)] >= _REAL_CHANCE)
        return Guess(ranked[0] if confidence >= needed else Intent.UNSURE, confidence, ranked, plausible)


def _fingerprint(*data: object) -> str:
    """Changes with the data, and with this package's code, which is the method."""
    digest = hashlib.sha256(repr(data).encode())
    for module in sorted(files("assistant.intents").iterdir(), key=str):
        if module.name.endswith(".py"):
            digest.update(module.read_bytes())
    return digest.hexdigest()[:16]
