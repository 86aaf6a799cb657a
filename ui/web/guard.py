"""Stands in front of every request: checks its host, origin and session, and adds security headers."""

import ipaddress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from db.photos import MAX_PHOTO_BYTES
from db.vocabulary import Role
from ui.web.site import Site

_OPEN_PATHS = (
    "/sign-in",
    "/sign-out",
    "/assets/",
    "/static/",
    "/_stcore/health",
    "/_stcore/host-config",
)
# Nothing loads from another site, so text that slipped into a page still couldn't carry data out.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    # The hash is that of the one inline script in Streamlit's index.html.
    "script-src 'self' 'sha256-THxz9J9+wf7rhwR2YkXJoSZ13UCmYyC+3lNDv2+8ugA='"
)
_LARGEST_BODY = MAX_PHOTO_BYTES + 65_536


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site
        framers = " ".join(site.embed_origins) or "'none'"
        self._headers = {
            "Content-Security-Policy": f"{_POLICY}; frame-ancestors {framers}",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        refusal = await self._refusal(HTTPConnection(scope))
        if refusal and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (refusal or self._app)(scope, receive, send_with_headers)

    async def _refusal(self, request: HTTPConnection) -> Response | None:
        # The API ignores cookies, so another site or host name gains nothing there.
        if request.scope["path"].startswith("/api/"):
            return None
        if not self._is_our_host(request.headers.get("host", "")):
            return PlainTextResponse("Unknown host. Set DESKHAND_PUBLIC_URL to this site's address.", 400)
        is_reading = request.scope.get("method") in ("GET", "HEAD")
        if not is_reading and not self._is_from_our_page(request):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        # The page checks the session itself on every run, and tells the person when it has ended.
        if request.scope["type"] == "websocket" or request.scope["path"].startswith(_OPEN_PATHS):
            return None
        visitor = await run_in_threadpool(self._site.visitor, request.cookies.get(self._site.cookie_name))
        if visitor is None:
            return (
                RedirectResponse("/sign-in", 303) if is_reading else PlainTextResponse("Sign in first.", 401)
            )
        # Streamlit keeps uploads in memory, and has one limit for all: that of an admin's import.
        is_large = (
            "transfer-encoding" in request.headers
            or int(request.headers.get("content-length", 0)) > _LARGEST_BODY
        )
        if is_large and visitor.role is not Role.ADMIN:
            return PlainTextResponse(f"An upload may have at most {MAX_PHOTO_BYTES:,} bytes.", 413)
        return None

    def _is_our_host(self, host: str) -> bool:
        """DNS rebinding needs a name, so any bare address will do."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", urlsplit(self._site.public_origin or "").hostname) or bool(
                ipaddress.ip_address(name)
            )
        except ValueError:
            return False

    def _is_from_our_page(self, request: HTTPConnection) -> bool:
        """Browsers name the origin of every form post and WebSocket, and a page can't forge it."""
        origin = request.headers.get("origin")
        if origin is None:
            return request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        return origin == self._site.public_origin or origin.partition("://")[2] == request.headers["host"]
