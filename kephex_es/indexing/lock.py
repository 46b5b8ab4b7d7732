"""One writer at a time."""

import secrets
import shutil
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock

from kephex_es.engine import ConflictError, Connection, path
from kephex_es.errors import EngineError, KephexError, NotFoundError
from kephex_es.layout import state_index

DOCUMENT = "lock"
LEASE_SECONDS = 120.0
RENEWALS_A_LEASE = 8


class LockedError(KephexError):
    """Another run is writing to the index."""


class WriterLock:
    """A lease in the state index, renewed for as long as its holder lives.

    The holder also locks a local file, which the system frees however the process ends. So a run on the same machine
    can tell that the holder was killed, and need not wait for the lease to run out.
    """

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        self._name = name
        self._path = path(state_index(name), "_doc", DOCUMENT)
        self._token = secrets.token_hex(16)
        self._expires = 0.0
        self._renewing = threading.Lock()
        self._released = threading.Event()

    def __enter__(self) -> Self:
        _folder(self._token).mkdir(mode=0o700)
        self._pulse = _pulse(self._token)
        self._pulse.acquire()
        try:
            self._claim(take_over=True)
        except BaseException:
            self.__exit__()
            raise
        threading.Thread(target=self._keep_renewing, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._released.set()
        self._pulse.release()
        with suppress(EngineError):  # the folder stays, to tell the next run that this one has ended
            with suppress(NotFoundError):
                held = self._connection.attempt("GET", self._path)
                if held["_source"]["token"] == self._token:
                    self._connection.attempt("DELETE", self._path, params=_unchanged_since(held))
            shutil.rmtree(_folder(self._token), ignore_errors=True)

    def check(self) -> None:
        """Call before each write: raises if this run stalled for so long that another took over."""
        if self._expires - time.time() < LEASE_SECONDS / 2:
            self._claim(take_over=False)

    @property
    def proof(self) -> Callable[[Connection], None]:
        """`check` for another machine, which asks the engine that it is about to write to."""
        return partial(_require_held, self._name, self._path, self._token)

    def holder(self) -> str | None:
        """The machine of the run that is writing now."""
        held = self._read()
        return held["_source"]["host"] if held and _is_alive(held["_source"]) else None

    def _keep_renewing(self) -> None:
        while not self._released.wait(LEASE_SECONDS / RENEWALS_A_LEASE):
            with suppress(KephexError):  # `check` tries again, on a thread that can stop the run
                self._claim(take_over=False)

    def _claim(self, take_over: bool) -> None:
        """Write a fresh lease, unless another run holds one."""
        with self._renewing:
            expires = time.time() + LEASE_SECONDS
            ours = {"token": self._token, "host": socket.gethostname(), "expires": expires}
            while not self._released.is_set():
                held = self._read()
                if held and held["_source"] == ours:
                    break
                self._require_free(held and held["_source"], take_over)
                with suppress(ConflictError):  # with another run, or with our own request whose reply was lost
                    condition = _unchanged_since(held) if held else {"op_type": "create"}
                    self._connection.request("PUT", self._path, ours, condition)
                    break
            self._expires = expires

    def _require_free(self, lease: dict[str, Any] | None, take_over: bool) -> None:
        if lease and lease["token"] == self._token:
            return
        if not take_over:
            raise LockedError(f"Another run took over {self._name!r} while this one stalled. Run it again.")
        if lease and _is_alive(lease):
            raise LockedError(
                f"Another run, on {lease['host']}, is writing to {self._name!r}. Wait for it to end. "
                f"If it has died, its lock ends in {lease['expires'] - time.time():.0f} seconds."
            )
        if lease:
            shutil.rmtree(_folder(lease["token"]), ignore_errors=True)

    def _read(self) -> dict[str, Any] | None:
        try:
            return self._connection.request("GET", self._path)
        except NotFoundError:
            return None


def _require_held(name: str, lease: str, token: str, connection: Connection) -> None:
    with suppress(NotFoundError):
        if connection.request("GET", lease)["_source"]["token"] == token:
            return
    raise LockedError(
        f"A worker finds that this run does not hold the lock on {name!r}. Either another run took over, "
        f"or {connection.url} is another engine on the worker's machine. Check that, and run this again."
    )


def _is_alive(lease: dict[str, Any]) -> bool:
    if lease["expires"] < time.time():
        return False
    if not _folder(lease["token"]).exists():
        return True  # on another machine
    try:
        with _pulse(lease["token"]):
            return False
    except OSError:  # still locked, or another user's
        return True


def _folder(token: str) -> Path:
    return Path(tempfile.gettempdir(), f"kephex-writer-{sha256(token.encode()).hexdigest()[:24]}")


def _pulse(token: str) -> BaseFileLock:
    return FileLock(_folder(token) / "lock", blocking=False, thread_local=False)


def _unchanged_since(held: dict[str, Any]) -> dict[str, Any]:
    return {"if_seq_no": held["_seq_no"], "if_primary_term": held["_primary_term"]}
