"""The tools over the Model Context Protocol, on standard input and output."""

import asyncio
import json
import sys
from contextlib import redirect_stdout
from importlib.metadata import version

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from assistant.delegate import Delegate
from prompts import say
from tools.tool import Tool


async def serve_mcp(delegate: Delegate, desk_url: str | None) -> None:
    async def list_tools(_context: object, _page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(each) for each in delegate.tools.values()])

    async def call_tool(_context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        done = await asyncio.to_thread(delegate.call, call.name, call.arguments or {})
        result = dict(done.result)
        if done.conversation_id:
            result["confirm_at"] = f"{desk_url or ''}/?c={done.conversation_id}"
            result["note"] = say("en", "system.mcp_proposed")
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(result, ensure_ascii=False))],
            structured_content=result,
            is_error=not result["success"],
        )

    server = Server(
        "deskhand",
        version=version("deskhand"),
        instructions=say("en", "system.mcp"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        # Or what an operator's tool prints could wait in a buffer, and reach the client on the way out.
        with redirect_stdout(sys.stderr):
            await server.run(incoming, outgoing, server.create_initialization_options())


def _described(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes, destructive_hint=False, open_world_hint=tool.is_outside
        ),
    )
