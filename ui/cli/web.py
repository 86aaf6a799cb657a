"""`deskhand demo` and `deskhand serve`."""

import socket
import threading
import webbrowser
from pathlib import Path

import click

import seed_data
from assistant.notifier import Notifier
from db.access.staff import add_staff
from db.database import Database
from db.vocabulary import Role
from ui.cli import BadInput
from ui.logs import configure_logs
from ui.settings import load_settings
from ui.web.server import serve
from ui.web.site import Site
from ui.wiring import build_manager, notification_targets

_LOOPBACK = "127.0.0.1"
_port_option = click.option("--port", type=click.IntRange(0, 65535), default=8501, show_default=True)


@click.command()
@_port_option
@click.option(
    "--reset", is_flag=True, help="Start again from the sample shop, with dates counted from today."
)
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def demo_command(port: int, reset: bool, browser: bool) -> None:
    """Try Deskhand on a sample shop, in a database of its own."""
    settings = load_settings()
    configure_logs(settings.log_level or "info")
    listener = _listen(_LOOPBACK, port)
    database = _open_demo(settings.data_folder() / "demo.db", reset)
    site = Site.demo(build_manager(settings, database, seed_data.SHOP))
    url = _announce(listener)
    if browser:
        # In a thread, because a browser in the terminal would block until it is closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    serve(site, listener, Notifier(database, targets={}))  # the real team isn't told about sample refunds


@click.command()
@_port_option
@click.option("--host", default=_LOOPBACK, show_default=True, help="The address to listen on.")
def serve_command(port: int, host: str) -> None:
    """Run the web app on the real database. Everyone signs in."""
    settings = load_settings()
    configure_logs(settings.log_level or "info")
    listener = _listen(host, port)
    site = Site.real(
        build_manager(settings, settings.open_database(), settings.shop, is_public=True), settings
    )
    notifier = Notifier(site.database, notification_targets(settings), settings.public_url)
    _announce(listener)
    serve(site, listener, notifier)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise BadInput(
            f"Can't listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from None
    # Accepted sockets inherit this. Without it, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    click.echo(f"Deskhand is at {url}")
    return url


def _open_demo(path: Path, reset: bool) -> Database:
    if reset or not path.exists():
        draft = path.with_name("demo-draft.db")  # so that an interrupted load is never taken for the shop
        for name in (path, draft):
            for suffix in ("", "-wal", "-shm"):
                Path(f"{name}{suffix}").unlink(missing_ok=True)
        database = Database.at(draft)
        seed_data.load(database)
        with database.write() as session:
            add_staff(session, seed_data.PERSONAS["staff"].name, None, Role.ADMIN)
        database.close()
        draft.rename(path)
    return Database.at(path)
