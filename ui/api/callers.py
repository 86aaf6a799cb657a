"""Who is calling. Only a bearer token counts, never a cookie, so no other site can act for a browser."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from db.access.keys import Permission, check_key
from db.access.rate_limits import RateLimit, sender_of
from db.principals import Principal
from ui.web.sign_in.links import bearer_of
from ui.web.site import Site

_token = HTTPBearer(scheme_name="SignedToken", bearerFormat="JWT", auto_error=False)
_key = HTTPBearer(scheme_name="ApiKey", description="From `deskhand keys add NAME`", auto_error=False)
Credentials = HTTPAuthorizationCredentials | None


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]


def _customer(site: ThisSite, given: Annotated[Credentials, Depends(_token)]) -> Principal:
    principal = bearer_of(site.database, site.link_secret, given.credentials if given else "")
    _count_request(site, sender_of(principal))
    return principal


Caller = Annotated[Principal, Depends(_customer)]


def key_with(permission: Permission) -> Any:
    """A dependency that gives the key's name."""

    def back_end(site: ThisSite, given: Annotated[Credentials, Depends(_key)]) -> str:
        with site.database.read() as session:
            name = check_key(session, given.credentials if given else "", permission)
        _count_request(site, f"key:{name}")
        return name

    return Depends(back_end)


def _count_request(site: Site, who: str) -> None:
    limit = RateLimit("API requests", site.requests_per_minute, timedelta(minutes=1), "too_many_requests")
    with site.database.write() as session:
        limit.spend(session, who)
