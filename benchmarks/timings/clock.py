"""Timing commands and calls."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryFile

import psutil

Command = list[str | int | Path]
KEPHEX: Command = [sys.executable, "-m", "kephex_es"]

_SECONDS_A_LOOK = 0.05


def seconds(action: Callable[[], object], rounds: int = 1) -> float:
    """The best of `rounds`, since other load can only add time."""

    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(once() for _ in range(rounds))


def run(command: Command, rounds: int = 1) -> float:
    """The seconds that `command` takes."""
    return seconds(partial(_finish, command, subprocess.Popen.wait), rounds)


def run_twice_at_once(command: Command) -> float:
    """The mean of their seconds."""
    with ThreadPoolExecutor(2) as pool:
        return fmean(pool.map(run, [command, command]))


def run_watched(command: Command) -> tuple[float, int]:
    """Also its peak resident bytes. They are sampled, as the system's figure starts from the parent's size."""
    sizes = []

    def watch(process: subprocess.Popen[bytes]) -> None:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                sizes.append(psutil.Process(process.pid).memory_info().rss)
            time.sleep(_SECONDS_A_LOOK)

    return seconds(partial(_finish, command, watch)), max(sizes)


@contextmanager
def cores(count: int, skipping: int = 0) -> Iterator[None]:
    """Confine this thread, and every thread and process that it starts, to `count` cores, counted from the last."""
    process = psutil.Process()
    allowed = process.cpu_affinity()
    process.cpu_affinity((allowed[::-1] * 2)[skipping:][:count])
    try:
        yield
    finally:
        process.cpu_affinity(allowed)


def _finish(command: Command, wait: Callable[[subprocess.Popen[bytes]], object]) -> None:
    arguments = list(map(str, command))
    with TemporaryFile() as messages:
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=messages) as process:
            wait(process)
        if process.returncode:
            messages.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{messages.read().decode()}")
