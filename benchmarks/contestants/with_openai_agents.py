"""openai-agents: `run_streamed`, a `SQLiteSession`, and `needs_approval`."""

import asyncio
import json
from pathlib import Path

import agents
import openai
from agents.tool_context import ToolContext

from benchmarks.contestants import Say, Screen
from benchmarks.contestants.toolbox import API_KEY, NEED_APPROVAL, OFFERED, SYSTEM_PROMPT, Toolbox
from benchmarks.provider import Endpoint
from benchmarks.script import Turn
from db.database import Database

agents.set_tracing_disabled(True)


class Contestant:
    def __init__(self, home: Path, endpoint: Endpoint) -> None:
        self._database = Database.at(home / "deskhand.db")
        self._history = home / "history.db"
        self._loop = asyncio.Runner()
        self._toolboxes: dict[int, Toolbox] = {}  # a paused run copies its context, so that is only a serial
        client = openai.AsyncOpenAI(base_url=endpoint.url, api_key=API_KEY)
        self._agent = agents.Agent(
            name="assistant",
            instructions=SYSTEM_PROMPT,
            model=agents.OpenAIChatCompletionsModel(endpoint.model, client),
            tools=[
                agents.FunctionTool(
                    tool.name,
                    tool.description,
                    tool.schema,
                    self._run_tool,
                    strict_json_schema=False,
                    needs_approval=tool.name in NEED_APPROVAL,
                )
                for tool in OFFERED
            ],
        )

    def open(self, serial: int) -> Say:
        self._toolboxes[serial] = Toolbox.open(self._database, serial)
        session, paused = agents.SQLiteSession(str(serial), self._history), None

        async def say(turn: Turn, screen: Screen) -> None:
            nonlocal paused
            if turn.approves:
                for interruption in paused.get_interruptions():
                    paused.approve(interruption)
                run = agents.Runner.run_streamed(self._agent, paused, session=session)
            else:
                run = agents.Runner.run_streamed(self._agent, turn.say, context=serial, session=session)
            async for event in run.stream_events():
                if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                    screen.text += event.data.delta
                elif event.type == "run_item_stream_event" and event.name == "tool_output":
                    screen.show_result()
            paused = run.to_state() if run.interruptions else None

        return lambda turn, screen: self._loop.run(say(turn, screen))

    async def _run_tool(self, call: ToolContext[int], arguments: str) -> str:
        return self._toolboxes[call.context].run(call.tool_name, json.loads(arguments))
