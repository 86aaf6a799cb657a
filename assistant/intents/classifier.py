"""Load or train the classifier, and turn its scores into a guess."""

import hashlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np
import structlog

from assistant.intents.examples import read_concepts, read_examples, shipped_files
from assistant.intents.features import Featurizer
from assistant.intents.intent import LEARNED, Intent
from assistant.intents.lexicon import Lexicon
from assistant.intents.weights import Weights

log = structlog.get_logger()

_THRESHOLD = 0.5
_SHARPNESS = 2.5
_SAME_LABEL = np.array([[one.label == other.label for other in LEARNED] for one in LEARNED], np.float64)


@dataclass(frozen=True)
class Guess:
    intent: Intent
    confidence: float  # in the intent's label, so doubt between siblings doesn't lower it
    ranked: tuple[Intent, ...]  # the best three, to offer as choices


class Classifier:
    """Reads a message's intent. It never changes once loaded, so threads can share it."""

    def __init__(self, featurizer: Featurizer, weights: Weights) -> None:
        self._featurizer = featurizer
        self._weights = weights

    @classmethod
    def load(cls, cache_folder: Path, own_examples: Path | None = None) -> Self:
        """Use the cached weights for these examples, training them first if there are none."""
        sources = [*shipped_files(), *([own_examples] if own_examples else [])]
        examples = [example for file in sources for example in read_examples(file)]
        concepts = read_concepts()
        featurizer = Featurizer(Lexicon(concepts))
        path = cache_folder / f"intents-{_fingerprint(examples, concepts)}.npz"
        weights = Weights.read(path)
        if weights is None:
            from assistant.intents.training import train

            weights = train(featurizer, examples)
            try:
                weights.write(path)
            except OSError as error:
                log.warning("intent_cache_not_written", folder=str(cache_folder), reason=error.strerror)
        return cls(featurizer, weights)

    def classify(self, text: str) -> Guess:
        vector = self._featurizer.vector(text)
        odds = np.exp(_SHARPNESS * self._weights.scores(vector))
        of_intent = odds / odds.sum()
        of_label = _SAME_LABEL @ of_intent
        order = np.argsort(-of_intent)
        confidence = min(float(of_label[order[0]]), 1.0) if vector else 0.0
        ranked = tuple(LEARNED[index] for index in order[:3])
        return Guess(ranked[0] if confidence >= _THRESHOLD else Intent.UNSURE, confidence, ranked)


def _fingerprint(*data: object) -> str:
    """Changes with the data, and with this package's code, which is the method."""
    digest = hashlib.sha256(repr(data).encode())
    for module in sorted(files("assistant.intents").iterdir(), key=str):
        if module.name.endswith(".py"):
            digest.update(module.read_bytes())
    return digest.hexdigest()[:16]
