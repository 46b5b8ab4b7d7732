"""Where requests wait for the engine. The threads of asyncio and AnyIO would hold up Ctrl-C, and answer later."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from queue import SimpleQueue
from threading import Thread

from fastapi import Response

from kephex_es.pipeline.workers import fulfil

THREADS = 40

Job = Callable[[], Response]
Jobs = SimpleQueue[tuple[Future[Response], Job]]


async def on_a_thread(job: Job) -> Response:
    outcome = Future[Response]()
    _jobs().put((outcome, job))
    return await asyncio.wrap_future(outcome)


@cache
def _jobs() -> Jobs:
    jobs = Jobs()
    for _ in range(THREADS):
        Thread(target=_work, args=[jobs], daemon=True).start()
    return jobs


def _work(jobs: Jobs) -> None:
    while True:
        fulfil(*jobs.get())
