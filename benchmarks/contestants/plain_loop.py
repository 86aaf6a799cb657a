"""The loop of OpenAI's function-calling guide, streamed, with history in SQLite and a pause for approval."""

import json
from functools import partial
from pathlib import Path

import openai

from assistant.models.provider.wire import Json
from benchmarks.contestants import Say, Screen
from benchmarks.contestants.history import History
from benchmarks.contestants.toolbox import API_KEY, NEED_APPROVAL, OFFERED, SYSTEM_PROMPT, Toolbox
from benchmarks.provider import Endpoint
from benchmarks.script import Turn
from db.database import Database

_MOST_ROUNDS = 10
_TOOLS = [
    {
        "type": "function",
        "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
    }
    for tool in OFFERED
]


class Contestant:
    def __init__(self, home: Path, endpoint: Endpoint) -> None:
        self._database = Database.at(home / "deskhand.db")
        self._history = History(home / "history.db")
        self._client = openai.OpenAI(base_url=endpoint.url, api_key=API_KEY)
        self._model = endpoint.model

    def open(self, serial: int) -> Say:
        return partial(self._say, Toolbox.open(self._database, serial))

    def _say(self, toolbox: Toolbox, turn: Turn, screen: Screen) -> None:
        messages = [
            each for stored in self._history.turns(toolbox.conversation_id) for each in json.loads(stored)
        ]
        stored_count = len(messages)
        if not turn.approves:
            messages.append({"role": "user", "content": turn.say})
        for _ in range(_MOST_ROUNDS):
            for call in messages[-1].get("tool_calls", ()):
                result = toolbox.run(call["function"]["name"], json.loads(call["function"]["arguments"]))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
                screen.show_result()
            messages.append(self._complete(messages, screen))
            names = {call["function"]["name"] for call in messages[-1].get("tool_calls", ())}
            if not names or names & NEED_APPROVAL:
                break
        self._history.add(toolbox.conversation_id, json.dumps(messages[stored_count:]))

    def _complete(self, messages: list[Json], screen: Screen) -> Json:
        text, calls = "", {}
        for chunk in self._client.chat.completions.create(
            model=self._model,
            messages=[{"role": "system", "content": SYSTEM_PROMPT}, *messages],
            tools=_TOOLS,
            stream=True,
        ):
            for choice in chunk.choices:
                text += choice.delta.content or ""
                for part in choice.delta.tool_calls or ():
                    function = {"name": part.function.name, "arguments": ""}
                    call = calls.setdefault(
                        part.index, {"id": part.id, "type": "function", "function": function}
                    )
                    call["function"]["arguments"] += part.function.arguments or ""
        screen.text += text
        return {"role": "assistant", "content": text} | ({"tool_calls": [*calls.values()]} if calls else {})
