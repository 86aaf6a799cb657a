"""Checks a model's reply against the tool results, a sentence at a time, before anyone reads it."""

from assistant.reply_check.check import ReplyCheck
from assistant.reply_check.facts import Facts
from assistant.reply_check.markup import leaked_calls

__all__ = ["Facts", "ReplyCheck", "leaked_calls"]
