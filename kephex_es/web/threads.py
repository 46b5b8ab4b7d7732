"""Where requests wait for the engine. The threads of asyncio and AnyIO would hold up Ctrl-C, and answer later."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any

from fastapi import Response

THREADS = 40

Job = Callable[[], Response]


async def on_a_thread(job: Job) -> Response:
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
