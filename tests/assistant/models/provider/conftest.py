import time
from contextlib import ExitStack, closing

import pytest

from assistant.models.interface import ModelFailure, Request, ToolSpec, Usage, UserMessage
from assistant.models.provider import ProviderModel
from tests.support.scripted_provider import ScriptedProvider

LOOKUP = ToolSpec("lookup", "查询订单", {"type": "object", "properties": {"id": {"type": "string"}}})


class Rig:
    """A ProviderModel wired to a scripted provider."""

    def __init__(self, provider, model):
        self.provider, self.model, self.sent = provider, model, provider.requests

    def stream(self, *messages, tools=(LOOKUP,), seconds=10, usage=None):
        self.usage = usage or Usage()
        messages = messages or [UserMessage("Where is A1?")]
        return self.model.stream(
            Request("Be brief.", messages, tools, time.monotonic() + seconds, self.usage)
        )

    def ask(self, *messages, **options):
        self.shown = shown = []
        for part in self.stream(*messages, **options):
            shown.append(part)
        return shown.pop()

    def failure(self, *messages, **options):
        with pytest.raises(ModelFailure) as caught:
            self.ask(*messages, **options)
        return caught.value


@pytest.fixture
def rig():
    with ExitStack() as stack:

        def build(*steps, then=None, **settings):
            provider = stack.enter_context(ScriptedProvider(*steps, then=then))
            return Rig(provider, stack.enter_context(closing(ProviderModel(provider.settings(**settings)))))

        yield build


@pytest.fixture(params=["chat", "responses"])
def api(request):
    return request.param
