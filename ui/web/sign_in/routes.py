"""The sign-in pages, their forms, and the session cookie."""

from collections.abc import Callable, Mapping
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from db.access.customers import sign_in_guest
from db.access.sessions import LIFETIMES, end_session, start_session
from db.access.staff import sign_in_staff
from db.desk.presence import mark_offline
from db.principals import Customer, Principal, Staff
from db.refusal import Refusal
from db.text import storable
from prompts import LANGUAGES, language_for
from seed_data import PERSONAS
from ui.web.html import render
from ui.web.sign_in.links import follow_link
from ui.web.site import Site

_LARGEST_FORM = 8192

Form = Mapping[str, str]


def sign_in_routes(site: Site) -> list[Route]:
    door = _Door(site)
    if site.is_demo:
        ways = [_form_route("/sign-in", partial(door.page, "personas"), door.persona)]
    else:
        ways = [
            _form_route("/sign-in", partial(door.page, "guest"), door.guest),
            _form_route("/sign-in/staff", partial(door.page, "staff"), door.staff),
            Route("/sign-in/link", door.link),
        ]
    return [*ways, Route("/sign-out", door.sign_out, methods=["POST"])]


def _form_route(
    path: str, show: Callable[..., Response], submit: Callable[[Request, Form], Response]
) -> Route:
    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return show(request)
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _LARGEST_FORM:
            raise HTTPException(413, f"A form may have at most {_LARGEST_FORM} bytes.")
        form = {name: storable(str(value)) for name, value in (await request.form(max_files=0)).items()}
        try:
            return await run_in_threadpool(submit, request, form)
        except Refusal as refusal:
            return show(request, refusal, form)

    return Route(path, endpoint, methods=["GET", "POST"])


class _Door:
    def __init__(self, site: Site) -> None:
        self._site = site

    def page(
        self, way: str, request: Request, refusal: Refusal | None = None, form: Form | None = None
    ) -> Response:
        language = _language(request)
        error = refusal.sentence(language) if refusal else None
        body = render(
            "sign_in",
            language,
            way=way,
            shop=self._site.shop,
            personas=PERSONAS,
            error=error,
            form=form or {},
        )
        status = 200 if refusal is None else 429 if refusal.code == "too_many_attempts" else 401
        return HTMLResponse(body, status, {"Cache-Control": "no-store"})

    def persona(self, request: Request, form: Form) -> Response:
        persona = PERSONAS.get(form.get("persona", ""))
        if persona is None:
            raise HTTPException(400, "There is no such persona.")
        principal = Customer(persona.customer_id) if persona.customer_id else Staff(persona.name)
        return self._admit(
            request, principal, persona.language if persona.customer_id else _language(request)
        )

    def guest(self, request: Request, form: Form) -> Response:
        order_no, contact = form.get("order_no", ""), form.get("contact", "")
        return self._admit(request, sign_in_guest(self._site.database, order_no, contact, _address(request)))

    def staff(self, request: Request, form: Form) -> Response:
        name, password = form.get("name", ""), form.get("password", "")
        return self._admit(request, sign_in_staff(self._site.database, name, password, _address(request)))

    def link(self, request: Request) -> Response:
        token = request.query_params.get("token", "")
        try:
            return self._admit(request, follow_link(self._site.database, self._site.link_secret, token))
        except Refusal as refusal:
            return self.page("guest", request, refusal)

    def sign_out(self, request: Request) -> Response:
        token = request.cookies.get(self._site.cookie_name, "")
        visitor = self._site.visitor(token)
        with self._site.database.write() as session:
            end_session(session, token)
            if visitor and isinstance(visitor.principal, Staff):
                mark_offline(session, visitor.principal)
        return self._redirect(request, "/sign-in", token="", seconds=0)

    def _admit(self, request: Request, principal: Principal, language: str | None = None) -> Response:
        with self._site.database.write() as session:
            end_session(session, request.cookies.get(self._site.cookie_name, ""))
            token = start_session(session, principal, language or _language(request))
        return self._redirect(request, "/", token, int(LIFETIMES[type(principal)].total_seconds()))

    def _redirect(self, request: Request, path: str, token: str, seconds: int) -> Response:
        site = self._site
        if site.embed_origins:  # a frame on another site gets only cookies of this kind
            scope = "SameSite=None; Secure; Partitioned"
        elif request.url.scheme == "https" or (site.public_origin or "").startswith("https:"):
            scope = "SameSite=Lax; Secure"
        else:
            scope = "SameSite=Lax"
        cookie = f"{site.cookie_name}={token}; Path=/; Max-Age={seconds}; HttpOnly; {scope}"
        return RedirectResponse(path, 303, {"Set-Cookie": cookie, "Cache-Control": "no-store"})


def _language(request: Request) -> str:
    if (chosen := request.query_params.get("lang")) in LANGUAGES:
        return str(chosen)
    return language_for(request.headers.get("accept-language"))


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
