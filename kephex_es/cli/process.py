"""Settings for the whole process, which suit batch work. A program that uses the library keeps its own."""

import atexit
import ctypes
import gc
import os
import signal
import sys
from types import FrameType

from kephex_es.errors import interrupted

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -2, -3, -8
_MOST_ARENAS = 16


def tune() -> None:
    sys.setswitchinterval(0.00005)  # a worker back from a short kernel would otherwise wait 5 ms for the GIL
    gc.set_threshold(500_000)  # more objects than loading numba makes, or batches, which have no cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the workers' cores
    os.environ.setdefault("KEPHEX_HEAD_START", "1")  # a first run may compile on two cores
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    atexit.register(gc.freeze)  # searching all that numba has made for cycles would take a quarter of a second
    # glibc would give each batch's memory back to the system, which must then clear it for the next.
    _set_allocator({_TRIM_THRESHOLD: 512 << 20, _MMAP_THRESHOLD: 32 << 20, _ARENA_MAX: 1})


def give_threads_own_memory() -> None:
    """Before any has started. What a thread reuses is then in its own core's cache, but the peak is a third higher.

    The pad keeps glibc from giving back these arenas' memory.
    """
    _set_allocator({_ARENA_MAX: _MOST_ARENAS, _TOP_PAD: 64 << 20})


def _set_allocator(options: dict[int, int]) -> None:
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in options.items():
            mallopt(option, value)


def _interrupt(number: int, frame: FrameType | None) -> None:
    interrupted.set()
    raise KeyboardInterrupt
