"""Fit a request into a context window by dropping its oldest turns."""

from dataclasses import replace

from assistant.models.interface import Message, Request, ToolMessage, UserMessage
from assistant.models.provider.wire import to_json

# No tokeniser fits every model. This is about a token per Chinese character, and generous for English.
_BYTES_PER_TOKEN = 3
_TOKENS_PER_MESSAGE = 4


def estimate(request: Request) -> int:
    tools = to_json([(tool.name, tool.description, dict(tool.parameters)) for tool in request.tools])
    return _tokens(request.system + tools) + sum(map(_message_tokens, request.messages))


def trim(request: Request, tokens: int) -> Request:
    """Keep the newest turns that fit, and the current turn whatever its size."""
    excess = estimate(request) - tokens
    start = 0
    for position, message in enumerate(request.messages):
        if isinstance(message, UserMessage):
            start = position
            if excess <= 0:
                break
        excess -= _message_tokens(message)
    return replace(request, messages=request.messages[start:])


def _message_tokens(message: Message) -> int:
    if isinstance(message, UserMessage):
        return _tokens(message.text)
    if isinstance(message, ToolMessage):
        return _tokens(message.content)
    return _tokens(message.text) + sum(_tokens(call.name + call.arguments) for call in message.calls)


def _tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + _TOKENS_PER_MESSAGE
