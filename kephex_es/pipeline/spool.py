"""Holding a run's batches between passes."""

import pickle
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Generic, Self, TypeVar

from kephex_es.errors import KephexError

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """A list on disk that threads may share.

    Its file has no name, so nobody else can write to it and the system removes it however the process ends.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="kephex-")  # noqa: SIM115 (closed by __exit__)
        self._offsets = [0]
        self._lock = threading.Lock()

    def append(self, item: Item) -> int:
        """Store `item` and return its position."""
        pickled = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)  # in one write, since each hands over the GIL
        with self._lock:
            try:
                self._file.seek(self._offsets[-1])
                self._file.write(pickled)
                self._file.flush()
            except OSError as error:
                raise KephexError(
                    f"Cannot write working data to {tempfile.gettempdir()}: {error.strerror}. "
                    "Free some space there, or set TMPDIR to a larger disk."
                ) from error
            self._offsets.append(self._offsets[-1] + len(pickled))
            return len(self) - 1

    def __getitem__(self, position: int) -> Item:
        with self._lock:
            self._file.seek(self._offsets[position])
            pickled = self._file.read(self._offsets[position + 1] - self._offsets[position])
        return pickle.loads(pickled)

    def __iter__(self) -> Iterator[Item]:
        return (self[position] for position in range(len(self)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(OSError):  # on a full disk, closing tries the failed write again
            self._file.close()
