"""Serves a photo to those who may see it."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from db.photos import read_photo
from db.records import Records
from ui.web.site import Site


def photo_route(site: Site) -> Route:
    def photo(request: Request) -> Response:
        visitor = site.visitor(request.cookies.get(site.cookie_name))
        photo_id = request.path_params["id"]
        with site.database.read() as session:
            jpeg = (
                read_photo(Records(session, visitor.principal), photo_id)
                if visitor and photo_id.isalnum()
                else None
            )
        if jpeg is None:
            return Response(status_code=404)
        return Response(
            jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=600", "Vary": "Cookie"}
        )

    return Route("/photos/{id}", photo)
