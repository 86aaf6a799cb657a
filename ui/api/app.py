"""Puts the API together."""

import time
from collections.abc import Awaitable, Callable
from http import HTTPMethod
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.cors import CORSMiddleware

from ui.api import chat, monitoring, records, refunds
from ui.api.errors import MAX_BODY_BYTES, ErrorBody, respond_to, route_of
from ui.web.html import render
from ui.web.site import Site


def build_api(site: Site) -> FastAPI:
    api = FastAPI(
        title="Deskhand",
        version=version("deskhand"),
        description="Customers send a signed token, and back ends an API key.",
        servers=[{"url": "/api"}],
        docs_url=None,  # FastAPI's own page loads from a CDN, and runs an inline script
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": ErrorBody}, "5XX": {"model": ErrorBody}},
    )
    api.state.site, api.state.metrics = site, monitoring.Metrics(site.database)
    for part in (chat, records, refunds, monitoring):
        api.include_router(part.router)
    api.add_api_route("/docs", lambda: HTMLResponse(render("api_docs", "en")), include_in_schema=False)
    api.mount("/docs-assets", StaticFiles(packages=[("fastapi_offline", "static")]))

    for error in (HTTPException, RequestValidationError):
        api.add_exception_handler(error, respond_to)
    api.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    api.middleware("http")(_handle)
    api.add_middleware(
        CORSMiddleware,
        allow_origins=site.embed_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Idempotency-Key"],
        expose_headers=["Retry-After"],
    )
    return api


async def _handle(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    started = time.perf_counter()
    try:
        # The middleware that counts the bytes would refuse this too, but in plain text.
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            raise HTTPException(413)
        response = await call_next(request)
    except Exception as error:
        response = respond_to(request, error)
    response.headers.setdefault("Cache-Control", "no-store")
    method = request.method if request.method in HTTPMethod.__members__ else "other"
    timing = request.app.state.metrics.requests.labels(method, route_of(request), response.status_code)
    timing.observe(time.perf_counter() - started)
    return response
