"""LangGraph: `create_agent` streamed, a `SqliteSaver`, and `HumanInTheLoopMiddleware`."""

import sqlite3
from functools import partial
from pathlib import Path

import langsmith
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import ToolMessage
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.runtime import get_runtime
from langgraph.types import Command

from benchmarks.contestants import Say, Screen
from benchmarks.contestants.toolbox import API_KEY, NEED_APPROVAL, OFFERED, SYSTEM_PROMPT, Toolbox
from benchmarks.provider import Endpoint
from benchmarks.script import Turn
from db.database import Database
from tools.tool import Tool

langsmith.configure(enabled=False)


class Contestant:
    def __init__(self, home: Path, endpoint: Endpoint) -> None:
        self._database = Database.at(home / "deskhand.db")
        self._agent = create_agent(
            ChatOpenAI(model=endpoint.model, base_url=endpoint.url, api_key=API_KEY),
            [_declared(tool) for tool in OFFERED],
            system_prompt=SYSTEM_PROMPT,
            middleware=[HumanInTheLoopMiddleware(dict.fromkeys(NEED_APPROVAL, True))],
            checkpointer=SqliteSaver(sqlite3.connect(home / "history.db", check_same_thread=False)),
        )

    def open(self, serial: int) -> Say:
        return partial(self._say, Toolbox.open(self._database, serial))

    def _say(self, toolbox: Toolbox, turn: Turn, screen: Screen) -> None:
        given = (
            Command(resume={"decisions": [{"type": "approve"}]})
            if turn.approves
            else {"messages": [{"role": "user", "content": turn.say}]}
        )
        thread = {"configurable": {"thread_id": toolbox.conversation_id}}
        for message, _ in self._agent.stream(given, thread, context=toolbox, stream_mode="messages"):
            if isinstance(message, ToolMessage):
                screen.show_result()
            else:
                screen.text += message.text


def _declared(tool: Tool) -> StructuredTool:
    def run(**arguments: object) -> str:
        return get_runtime().context.run(tool.name, arguments)

    return StructuredTool(name=tool.name, description=tool.description, args_schema=tool.schema, func=run)
