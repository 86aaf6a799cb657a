"""Puts the routes and the Streamlit pages on one port."""

import socket
from pathlib import Path

import streamlit as st
import uvicorn
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from streamlit.web.bootstrap import load_config_options

from assistant.notifier import Notifier
from db.access.rate_limits import forget_old_counts
from db.desk.inbox import sweep
from ui.api.app import build_api
from ui.web.guard import Guard
from ui.web.pages import report_error, show_page
from ui.web.photos import photo_route
from ui.web.sign_in.routes import sign_in_routes
from ui.web.site import Site
from ui.web.workers import keep_running

# In code, because a `.streamlit/` folder doesn't follow a wheel.
_STREAMLIT_CONFIG = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "minimal",
    "client.allowedOrigins": [],
    "logger.level": "error",
    "runner.postScriptGC": False,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.maxWidgetStateSize": 1,
    # Guard checks the origin of every request. Streamlit's own check may look up the public address.
    "server.enableCORS": False,
    "server.enableXsrfProtection": False,
    "theme.base": "light",
    "theme.primaryColor": "#0f766e",
    "theme.backgroundColor": "#fafaf8",
    "theme.secondaryBackgroundColor": "#f0f0ec",
    "theme.textColor": "#1c2524",
    "theme.borderColor": "#dfe1dc",
    "theme.baseRadius": "0.6rem",
    "theme.font": "system-ui, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif",
    "theme.baseFontSize": 15,
}


def serve(site: Site, listener: socket.socket, notifier: Notifier) -> None:
    """Runs Uvicorn itself: `App.run` also writes to the home folder and reaches for the network."""

    def page() -> None:
        show_page(site)

    load_config_options(_STREAMLIT_CONFIG)
    routes = [
        *sign_in_routes(site),
        photo_route(site),
        Mount("/api", build_api(site)),
        Mount("/assets", StaticFiles(directory=Path(__file__).with_name("assets"))),
    ]
    app = Guard(st.App(page, routes=routes, on_script_error=report_error), site)
    keep_running("notifier", notifier.send_due, every_seconds=1)
    keep_running("inbox", lambda: sweep(site.database, site.shop), every_seconds=10)
    keep_running("turns", site.workers.pick_up_abandoned, every_seconds=2)
    keep_running("rate-limits", lambda: forget_old_counts(site.database), every_seconds=600)
    # No access log: a sign-in link's token is in its address.
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=5)
    uvicorn.Server(config).run(sockets=[listener])
