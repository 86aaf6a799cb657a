"""Fit the weights. Only this module needs scikit-learn, which is slow to import."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from assistant.intents.examples import Example
from assistant.intents.features import vectorize
from assistant.intents.intent import LEARNED
from assistant.intents.lexicon import Lexicon
from assistant.intents.weights import Weights


def train(lexicon: Lexicon, examples: Sequence[Example]) -> Weights:
    """Score an intent by its own margin plus its label's, so that siblings share what they have in common."""
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(vectorize(lexicon.read(example.text)) for example in examples)
    # LinearSVC refuses the 64-bit indices that DictVectorizer makes.
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    table = np.zeros((matrix.shape[1], len(LEARNED)))
    bias = np.zeros(len(LEARNED))
    for level in ("value", "label"):
        machine = LinearSVC(C=1.0, tol=0.05, random_state=0)
        machine.fit(matrix, [getattr(example.intent, level) for example in examples])
        rows = np.searchsorted(machine.classes_, [getattr(intent, level) for intent in LEARNED])
        table += machine.coef_[rows].T
        bias += machine.intercept_[rows]
    return Weights(np.array(vectorizer.feature_names_, np.uint32), table.astype(np.float16), bias)
