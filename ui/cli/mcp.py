"""`deskhand mcp`."""

import asyncio

import click

from assistant.delegate import Delegate
from db.text import storable
from ui.logs import configure_logs
from ui.mcp_server import serve_mcp
from ui.settings import load_settings
from ui.wiring import load_tools


@click.command()
@click.option("--staff", metavar="NAME", type=storable, required=True, help="Act for this member of staff.")
def mcp_command(staff: str) -> None:
    """Serve the tools to an MCP client. Changes wait for a yes in the web app."""
    settings = load_settings()
    configure_logs(settings.log_level or "info")
    delegate = Delegate(settings.open_database(), settings.shop, list(load_tools(settings).values()), staff)
    asyncio.run(serve_mcp(delegate, settings.public_url))
