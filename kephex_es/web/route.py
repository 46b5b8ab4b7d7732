"""The short way from a GET request to its function."""

from collections.abc import Callable, Coroutine, Iterable, Sequence
from functools import partial, wraps
from typing import Any, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError, validate_call
from starlette.types import ASGIApp, Receive, Scope, Send

from kephex_es.web.replies import HANDLERS
from kephex_es.web.threads import Job, on_a_thread


class Route(APIRoute):
    """Checks query parameters with one compiled validator, where FastAPI would inspect each one's type every time.

    The function takes the request and then only query parameters. A route with a body goes FastAPI's way.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        if self.body_field:
            return super().get_route_handler()
        hints = get_type_hints(self.endpoint)
        is_list = {own.name: get_origin(hints[own.name]) is Sequence for own in self.dependant.query_params}

        @validate_call(config={"arbitrary_types_allowed": True})
        @wraps(self.endpoint)
        def checked_job(request: Request, **values: Any) -> Job:
            return partial(self.endpoint, request, **values)

        async def handle(request: Request) -> Response:
            given = request.query_params
            values = {name: given.getlist(name) if is_list[name] else given[name] for name in is_list.keys() & given}
            try:
                job = checked_job(request, **values)
            except ValidationError as error:
                faults = [own | {"loc": ("query", *own["loc"])} for own in error.errors()]
                raise RequestValidationError(faults) from None
            return await on_a_thread(job)

        return handle


class Shortcut:
    """Takes a GET request straight to its `Route`, past layers that would add 0.2 ms to each query."""

    def __init__(self, app: ASGIApp, routes: Iterable[Any]) -> None:
        self._app = app
        self._handlers = {route.path: route.get_route_handler() for route in routes if not route.body_field}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not (handle := self._handlers.get(scope["path"])):
            return await self._app(scope, receive, send)
        request = Request(scope)
        try:
            reply = await handle(request)
        except tuple(HANDLERS) as error:
            reply = await next(HANDLERS[kind] for kind in type(error).__mro__ if kind in HANDLERS)(request, error)
        return await reply(scope, receive, send)
