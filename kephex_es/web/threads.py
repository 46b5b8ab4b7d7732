"""Where requests wait for the engine. The threads of asyncio and AnyIO would hold up Ctrl-C, and answer later."""

from asyncio import Future, get_running_loop
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from queue import SimpleQueue
from threading import Thread

from fastapi import Response

THREADS = 40

Job = Callable[[], Response]

_jobs = SimpleQueue[tuple[Future[Response], Job]]()
_idle: list[None] = []
"""An item for each thread that waits for a job."""
_started = count()


async def on_a_thread(job: Job) -> Response:
    """A thread is started only when none is idle, since one that has just run has its memory in the cache."""
    outcome: Future[Response] = get_running_loop().create_future()
    try:
        _idle.pop()
    except IndexError:
        if next(_started) < THREADS:
            Thread(target=_work, daemon=True).start()
    _jobs.put((outcome, job))
    return await outcome


def _work() -> None:
    while True:
        _do(*_jobs.get())


def _do(outcome: Future[Response], job: Job) -> None:
    try:
        settle = outcome.cancel if outcome.cancelled() else partial(outcome.set_result, job())
    except BaseException as error:
        settle = partial(outcome.set_exception, error)
    _idle.append(None)
    with suppress(RuntimeError):  # the server has stopped
        outcome.get_loop().call_soon_threadsafe(lambda: outcome.cancelled() or settle())
