"""pydantic-ai: `run_stream_events`, messages stored as in its chat example, and `requires_approval`."""

import asyncio
from pathlib import Path

import pydantic_ai as ai
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.contestants import Say, Screen
from benchmarks.contestants.history import History
from benchmarks.contestants.toolbox import API_KEY, NEED_APPROVAL, OFFERED, SYSTEM_PROMPT, Toolbox
from benchmarks.provider import Endpoint
from benchmarks.script import Turn
from db.database import Database

ai.BANNER_ENABLED = False
ai.Agent.instrument_all(False)


class Contestant:
    def __init__(self, home: Path, endpoint: Endpoint) -> None:
        self._database = Database.at(home / "deskhand.db")
        self._history = History(home / "history.db")
        self._loop = asyncio.Runner()
        self._agent = ai.Agent(
            OpenAIChatModel(endpoint.model, provider=OpenAIProvider(base_url=endpoint.url, api_key=API_KEY)),
            instructions=SYSTEM_PROMPT,
            deps_type=Toolbox,
            output_type=[str, ai.DeferredToolRequests],
            tools=[
                ai.Tool.from_schema(
                    _run_tool,
                    tool.name,
                    tool.description,
                    tool.schema,
                    takes_ctx=True,
                    strict=False,
                    requires_approval=tool.name in NEED_APPROVAL,
                )
                for tool in OFFERED
            ],
        )

    def open(self, serial: int) -> Say:
        toolbox, output = Toolbox.open(self._database, serial), None

        async def say(turn: Turn, screen: Screen) -> None:
            nonlocal output
            stored = self._history.turns(toolbox.conversation_id)
            history = [each for part in stored for each in ai.ModelMessagesTypeAdapter.validate_json(part)]
            approved = None
            if turn.approves:
                approved = ai.DeferredToolResults(
                    approvals={call.tool_call_id: True for call in output.approvals}
                )
            async with self._agent.run_stream_events(
                None if approved else turn.say,
                message_history=history,
                deferred_tool_results=approved,
                deps=toolbox,
            ) as events:
                async for event in events:
                    match event:
                        case ai.PartStartEvent(part=ai.TextPart(content=text)):
                            screen.text += text
                        case ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text)):
                            screen.text += text
                        case ai.FunctionToolResultEvent():
                            screen.show_result()
                        case ai.AgentRunResultEvent(result=result):
                            output = result.output
                            self._history.add(toolbox.conversation_id, result.new_messages_json())

        return lambda turn, screen: self._loop.run(say(turn, screen))


async def _run_tool(context: ai.RunContext[Toolbox], **arguments: object) -> str:
    return context.deps.run(context.tool_name, arguments)
