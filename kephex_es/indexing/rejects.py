"""Keeping the records that failed."""

import os
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import orjson

from kephex_es.documents import Reject
from kephex_es.errors import KephexError, UsageError
from kephex_es.pipeline.reporting import Notify

SHOWN = 5
_LINE_START = b'{"origin":'


class Rejects:
    """A JSON Lines file that comes into being with the first failure. Without a `path` it is a new temporary file."""

    def __init__(self, path: Path | str | None, notify: Notify) -> None:
        self._chosen = path and Path(path)
        if self._chosen and _holds_other_data(self._chosen):
            raise UsageError(f"{path} holds something other than failed records. Name another file with --rejects.")
        self._notify = notify
        self.path: Path | None = None
        self.count = 0

    def add(self, reject: Reject) -> None:
        self.count += 1
        if self.count <= SHOWN:
            self._notify(f"Failed: {reject.origin}: {reject.reason}")
        try:
            self.path = self.path or self._chosen or _temporary_file()
            with open(self.path, "ab", opener=partial(os.open, mode=0o600)) as file:
                file.write(_line(reject))
        except OSError as error:
            raise KephexError(
                f"Cannot keep failed records in {error.filename or self.path}: {error.strerror}. "
                "Name another file with --rejects."
            ) from error


def _holds_other_data(path: Path) -> bool:
    """Whether appending would damage a file, such as one of the run's own inputs."""
    with suppress(OSError):  # reported if there is something to write
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_LINE_START)) not in (b"", _LINE_START)
    return False


def _temporary_file() -> Path:
    handle, name = tempfile.mkstemp(prefix="kephex-rejects-", suffix=".jsonl")
    os.close(handle)
    return Path(name)


def _line(reject: Reject) -> bytes:
    entry = {"origin": _encodable(reject.origin), "reason": _encodable(reject.reason), "record": reject.record}
    try:
        return orjson.dumps(entry, default=_as_text, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:  # which may be the very reason that the record failed
        return orjson.dumps(entry | {"record": _as_text(reject.record)}, option=orjson.OPT_APPEND_NEWLINE)


def _as_text(value: object) -> str:
    try:
        return value.decode(errors="backslashreplace") if isinstance(value, bytes) else _encodable(str(value))
    except RecursionError:
        return "(nested too deeply to show)"


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
