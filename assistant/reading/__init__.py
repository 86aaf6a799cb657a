"""Reads a message locally: its language, what it asks for, and the records it names."""

from assistant.reading.message import Reading, Request, read_message

__all__ = ["Reading", "Request", "read_message"]
