"""Running a step on all cores. The kernels release the GIL, so threads suffice."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from operator import call
from typing import cast

from kephex_es.errors import UsageError


def threads(workers: int | None) -> int:
    """How many there are to be: by default, one for each core that this process may use."""
    if workers is not None and workers < 1:
        raise UsageError(f"workers must be 1 or more, not {workers}.")
    return workers or os.process_cpu_count() or 1


def ordered_map[Item, Result](
    step: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Iterator[Result]:
    """`map` on `workers` threads (default: all cores) that reads only a few items ahead of its consumer."""
    workers = threads(workers)
    if workers == 1:
        yield from map(step, items)
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(step, items, buffersize=workers + 1)
    finally:
        pool.shutdown(cancel_futures=True)


def in_background[Result](job: Callable[[], Result]) -> Future[Result]:
    """Start `job` on a daemon thread: a pool's threads would hold up Ctrl-C until a stalled engine answered."""
    future: Future[Result] = Future()

    def fulfil() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=fulfil, daemon=True).start()
    return future


def side_by_side[Item, Result](
    one: Callable[[], Item], other: Callable[[], Result], workers: int | None
) -> tuple[Item, Result]:
    """The results of two jobs, which run at once if there are the `workers`."""
    return cast(tuple[Item, Result], tuple(ordered_map(call, (one, other), workers)))
