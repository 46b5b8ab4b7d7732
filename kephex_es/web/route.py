"""The short way from a GET request to its function. FastAPI's own way takes 0.7 ms more, a third of a query."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import cache, partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError, validate_call

THREADS = 40

Job = Callable[[], Response]


class Route(APIRoute):
    """Checks query parameters with one compiled validator, where FastAPI would inspect each one's type every time.

    The function takes the request and then only query parameters. A route with a body goes FastAPI's way.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        if self.body_field:
            return super().get_route_handler()
        checked = validate_call(config={"arbitrary_types_allowed": True})(self.endpoint)
        hints = get_type_hints(self.endpoint)
        repeatable = {own.name: get_origin(hints[own.name]) is Sequence for own in self.dependant.query_params}

        async def handle(request: Request) -> Response:
            given = request.query_params
            values = {
                name: given.getlist(name) if repeatable[name] else given[name] for name in repeatable.keys() & given
            }
            try:
                return await _on_a_thread(partial(checked, request, **values))
            except ValidationError as error:
                raise RequestValidationError(
                    [own | {"loc": ("query", *own["loc"])} for own in error.errors()]
                ) from None

        return handle


async def _on_a_thread(job: Job) -> Response:
    """asyncio's threads would hold up Ctrl-C until a stalled engine answered, and AnyIO's cost 0.3 ms more."""
    outcome = asyncio.get_running_loop().create_future()
    _jobs().put((job, outcome))
    if isinstance(result := await outcome, Exception):
        raise result
    return result


@cache
def _jobs() -> SimpleQueue[tuple[Job, asyncio.Future[Any]]]:
    jobs = SimpleQueue[tuple[Job, asyncio.Future[Any]]]()
    for _ in range(THREADS):
        Thread(target=_work, args=[jobs], daemon=True).start()
    return jobs


def _work(jobs: SimpleQueue[tuple[Job, asyncio.Future[Any]]]) -> None:
    for job, outcome in iter(jobs.get, None):
        try:
            result: Response | Exception = job()
        except Exception as error:
            result = error
        with suppress(RuntimeError):  # the server has stopped
            outcome.get_loop().call_soon_threadsafe(_settle, outcome, result)


def _settle(outcome: asyncio.Future[Any], result: Response | Exception) -> None:
    if not outcome.cancelled():
        outcome.set_result(result)
