"""Running steps on a Dask cluster. What a step makes stays there, and is made again if its worker dies."""

import ipaddress
import pickle
import re
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from operator import getitem
from typing import Any
from urllib.parse import urlsplit

from distributed import Client, Future, KilledWorker

import kephex_es
from kephex_es.errors import KephexError, UsageError
from kephex_es.pipeline.reporting import Notify

CONNECT_SECONDS = 10
LANDING_SECONDS = 30
SILENT_SECONDS = 5
TASKS_A_THREAD = 2
BRANCHES = 8


class Parcel:
    """A pickled value. Dask can weigh it and move it to disk, but can neither rewrite it nor quote it in a log."""

    def __init__(self, value: Any) -> None:
        self._data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def __sizeof__(self) -> int:
        return len(self._data)

    def open(self) -> Any:
        return pickle.loads(self._data)


class SharedParcel(Parcel):
    """A value that many steps read, and that each worker therefore opens once."""

    def open(self) -> Any:
        return self._opened

    @cached_property
    def _opened(self) -> Any:
        return super().open()

    def __getstate__(self) -> dict[str, bytes]:
        return {"_data": self._data}


class Cluster:
    """Each method that takes a step and its inputs takes a future in place of any of them."""

    def __init__(self, client: Client, notify: Notify) -> None:
        self._client, self._notify = client, notify
        self._threads = sum(client.nthreads().values())

    @property
    def is_private(self) -> bool:
        """Whether what is sent to the scheduler is encrypted, or stays on this machine."""
        address = urlsplit(self._client.scheduler.address)
        with suppress(ValueError):
            if ipaddress.ip_address(address.hostname or "").is_loopback:
                return True
        return address.scheme in ("tls", "wss", "gateway", "inproc") or address.hostname == "localhost"

    def submit(self, step: Any, *inputs: Any) -> Future:
        return self._submit(Parcel, step, *inputs)

    def shared(self, step: Any, *inputs: Any) -> Future:
        return self._submit(SharedParcel, step, *inputs)

    def spread(self, step: Any, *inputs: Any) -> Future:
        """For a step that makes several values, each of which `pick` gives a future of its own."""
        return self._submit(_parcels, step, *inputs)

    def pick(self, spread: Future, position: int) -> Future:
        return self._client.submit(getitem, spread, position, pure=False)

    def fetch(self, future: Future) -> Any:
        self._await(future)
        return future.result().open()

    def finished[Tag](self, tasks: Iterable[tuple[Future, Tag]]) -> Generator[tuple[Future, Tag]]:
        """`tasks` in order, each once it has ended. Only enough are drawn ahead to keep the workers busy."""
        ahead: deque[tuple[Future, Tag]] = deque()
        try:
            for task in tasks:
                ahead.append(task)
                while len(ahead) > TASKS_A_THREAD * max(self._threads, 1):
                    self._await(ahead[0][0])
                    yield ahead.popleft()
            while ahead:
                self._await(ahead[0][0])
                yield ahead.popleft()
        finally:
            # A step that has begun cannot be stopped, and the caller may go on to remove what it writes to.
            with suppress(TimeoutError, CancelledError):
                for future, _ in ahead:
                    future.exception(LANDING_SECONDS)

    def total(self, add: Callable[[list[Any]], Any], leaves: Iterable[Future]) -> Any:
        """The sum of `leaves`, added up on the workers as a tree."""
        levels: list[list[Future]] = []
        for future in leaves:
            for level in levels:
                level.append(future)
                if len(level) < BRANCHES:
                    break
                future = self.submit(_add_up, add, *level)
                level.clear()
            else:
                levels.append([future])
        return self.fetch(self.submit(_add_up, add, *(future for level in levels for future in level)))

    def _submit(self, pack: Callable[[Any], Any], *parts: Any) -> Future:
        packed = (part if isinstance(part, Future) else Parcel(part) for part in parts)
        with warnings.catch_warnings():
            # Dask advises scattering large values, but what is scattered is lost with its worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(_kephex_step, _version(), pack, *packed, pure=False)

    def _await(self, future: Future) -> None:
        while not future.done():
            with suppress(TimeoutError):
                future.exception(SILENT_SECONDS)
            threads = sum(self._client.nthreads().values())
            if not (threads or future.done()):
                self._notify("The cluster has no workers. Waiting for one to join.")
            self._threads = threads
        if future.status in ("error", "cancelled"):
            future.result()


@contextmanager
def cluster_at(scheduler: str | Client, notify: Notify) -> Iterator[Cluster]:
    """The cluster behind an address, or behind a client of the caller's, which is left open."""
    client = scheduler if isinstance(scheduler, Client) else _connect(scheduler)
    try:
        yield Cluster(client, notify)
    except KilledWorker as error:
        raise KephexError(
            "Several Dask workers died on the same batch. See their logs, give them more memory, and run this again."
        ) from error
    except (CancelledError, OSError) as error:
        if isinstance(error, OSError) and client.status == "running":
            raise
        raise KephexError("The Dask scheduler went away, or cancelled the run. Run this again to finish.") from error
    finally:
        if client is not scheduler:
            client.close()


def _connect(address: str) -> Client:
    if not re.fullmatch(r"(\w+://)?[^/\s]+:\d+", address):  # given nothing, Dask would start a cluster here
        raise UsageError("The scheduler's address must have the form tcp://HOST:PORT or tls://HOST:PORT.")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"Cannot use the scheduler {address!r}: {error}.") from None
    except OSError as error:
        raise KephexError(
            f"Cannot reach a Dask scheduler at {address}. Check the address, and that `dask scheduler` is running."
        ) from error


@cache
def _version() -> str:
    return kephex_es.__version__


def _kephex_step(version: str, pack: Callable[[Any], Any], step: Parcel, *inputs: Parcel) -> Any:
    if version != _version():
        raise KephexError(f"A worker has kephex-es {_version()}, and this is {version}. Install the same on both.")
    return pack(step.open()(*(parcel.open() for parcel in inputs)))


def _parcels(values: Iterable[Any]) -> list[Parcel]:
    return list(map(Parcel, values))


def _add_up(add: Callable[[list[Any]], Any], *values: Any) -> Any:
    return add(list(values))
