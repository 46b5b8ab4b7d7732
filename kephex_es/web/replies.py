"""Results and failures as JSON."""

import json
import logging
from dataclasses import dataclass
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from kephex_es.errors import EngineError, KephexError, NotFoundError, UsageError


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a request failed, in words for a person."""

    error: str


class Reply(Response):
    """Dataclasses, unchecked: an engine may hold half of an emoji, which Pydantic would refuse."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        try:
            return orjson.dumps(content)
        except orjson.JSONEncodeError:  # so does orjson
            return json.dumps(content, default=_members).encode()


def problem(status: int, message: str) -> Reply:
    return Reply(Problem(message), status)


def _members(result: Any) -> dict[str, Any]:
    return {name: getattr(result, name) for name in result.__dataclass_fields__}


async def _expected(request: Request, error: KephexError) -> Reply:
    return problem(
        400 if isinstance(error, UsageError) else 404 if isinstance(error, NotFoundError) else 500, str(error)
    )


async def _engine_failed(request: Request, error: EngineError) -> Reply:
    """The engine's own words may name an account or a key, so they go to whoever runs the server."""
    logging.getLogger("kephex_es").warning("%s", error)
    return problem(502, "The search engine is unreachable, or refused the request. The server's log has the cause.")


async def _invalid(request: Request, error: RequestValidationError) -> Reply:
    return problem(400, " ".join(f"{'.'.join(map(str, own['loc']))}: {own['msg']}." for own in error.errors()[:5]))


async def _refused(request: Request, error: HTTPException) -> Reply:
    return problem(error.status_code, f"{error.detail}. The API is described at /api/openapi.json.")


HANDLERS: dict[Any, Any] = {
    KephexError: _expected,
    EngineError: _engine_failed,
    RequestValidationError: _invalid,
    HTTPException: _refused,
}
