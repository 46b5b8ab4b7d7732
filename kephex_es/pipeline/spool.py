"""Holding a run's batches between passes."""

import os
import pickle
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from kephex_es.errors import KephexError


class Spool[Item]:
    """A list on disk that threads may share.

    Its file has no name, so nobody else can write to it and the system removes it however the process ends.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="kephex-")  # noqa: SIM115 (closed by __exit__)
        self._extents: list[tuple[int, int]] = []
        """Each item's offset and size."""
        self._lock = threading.Lock()

    def append(self, item: Item) -> int:
        """Store `item` and return its position."""
        pickled = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)  # for one write, since each hands over the GIL
        with self._lock:
            self._extents.append(self._write(pickled, None))
            return len(self) - 1

    def __setitem__(self, position: int, item: Item) -> None:
        """An item that is no larger takes the room of the one that it replaces."""
        pickled, (offset, size) = pickle.dumps(item, pickle.HIGHEST_PROTOCOL), self._extents[position]
        with self._lock:
            self._extents[position] = self._write(pickled, offset if len(pickled) <= size else None)

    def _write(self, pickled: bytes, offset: int | None) -> tuple[int, int]:
        try:
            offset = self._file.seek(0, os.SEEK_END) if offset is None else self._file.seek(offset)
            self._file.write(pickled)
            self._file.flush()
        except OSError as error:
            raise KephexError(
                f"Cannot write working data to {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space there, or set TMPDIR to a larger disk."
            ) from error
        return offset, len(pickled)

    def __getitem__(self, position: int) -> Item:
        with self._lock:
            offset, size = self._extents[position]
            self._file.seek(offset)
            pickled = self._file.read(size)
        return pickle.loads(pickled)

    def __iter__(self) -> Iterator[Item]:
        return (self[position] for position in range(len(self)))

    def __len__(self) -> int:
        return len(self._extents)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(OSError):  # on a full disk, closing tries the failed write again
            self._file.close()
