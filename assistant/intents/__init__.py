"""What a message asks for, as read by a small classifier that trains itself from examples."""

from assistant.intents.classifier import Classifier, Guess
from assistant.intents.examples import ExamplesError
from assistant.intents.intent import Intent

__all__ = ["Classifier", "ExamplesError", "Guess", "Intent"]
