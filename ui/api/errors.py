"""One shape for every error."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

import structlog
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from db.database import Unavailable
from db.refusal import Refusal
from db.text import storable
from db.transfer import InvalidFile
from prompts import language_for

log = structlog.get_logger()

MAX_BODY_BYTES = 1_000_000
_MOST_PROBLEMS = 100
# Any other refusal is a rule saying no to the records as they stand, which is a conflict.
_STATUS_OF = {
    code: status
    for status, codes in {
        401: ("bad_key", "bad_token"),
        403: ("key_not_allowed", "link_order_unknown"),
        404: ("not_found", "no_such_conversation", "no_such_action"),
        422: ("empty_message", "message_too_long"),
        429: ("too_many_messages", "too_many_requests"),
    }.items()
    for code in codes
}


class Problem(BaseModel):
    row: int | None = Field(default=None, description="In a batch, counted from 1")
    field: str | None
    message: str


class Error(BaseModel):
    code: str = Field(description="Stable, for programs")
    message: str
    problems: list[Problem] = []


class ErrorBody(BaseModel):
    error: Error


def respond_to(request: Request, error: Exception) -> JSONResponse:
    match error:
        case Refusal():
            language = language_for(request.headers.get("accept-language"))
            status = _STATUS_OF.get(error.code, 409)
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
            if isinstance(seconds := error.details.get("seconds"), int):
                headers["Retry-After"] = str(seconds)
            return _response(status, error.code, error.sentence(language), headers=headers)
        case RequestValidationError():
            problems = [
                Problem(field=storable(".".join(map(str, each["loc"]))), message=storable(each["msg"]))
                for each in error.errors()[:_MOST_PROBLEMS]
            ]
            return _response(422, "invalid_request", "The request isn't valid.", problems)
        case InvalidFile():
            problems = [
                Problem(row=each.row, field=each.column, message=f"{each.cause}. {each.fix}.")
                for each in error.problems[:_MOST_PROBLEMS]
            ]
            return _response(422, "invalid_rows", "Some rows aren't valid, so nothing was changed.", problems)
        case HTTPException(status_code=413):
            return _response(413, "too_large", f"A request's body may have at most {MAX_BODY_BYTES:,} bytes.")
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return _response(error.status_code, code, error.detail, headers=error.headers)
    # Only the type, since an error's text may quote a message or a record.
    log.error("request_failed", route=route_of(request), error=type(error).__name__)
    if isinstance(error, Unavailable):
        message = "The database is busy or out of reach. Try again."
        return _response(503, "unavailable", message, headers={"Retry-After": "1"})
    return _response(500, "internal_error", "Something went wrong on our side.")


def route_of(request: Request) -> str:
    """The path as it was declared, which holds no ids."""
    return str(getattr(request.scope.get("route"), "path", "other"))


def _response(
    status: int,
    code: str,
    message: str,
    problems: Sequence[Problem] = (),
    headers: Mapping[str, str] | None = None,
) -> JSONResponse:
    body = ErrorBody(error=Error(code=code, message=message, problems=list(problems)))
    return JSONResponse(body.model_dump(), status, headers)
