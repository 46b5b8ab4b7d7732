"""Deciding which records of a run count, in a few bytes a record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

_KEY_BYTES = 16  # with 8, two of a few billion ids would collide, and a document would be lost


@dataclass(frozen=True)
class Entries:
    """One batch's lines in the ledger."""

    keys: NDArray[np.void]
    checksum: int
    """Of all the records, in any order."""
    pending: Mask
    """Which records differ from what is stored. The two arrays below cover these alone."""
    replacing: Mask
    """Which have an older version in the index."""
    lengths: NDArray[np.uint32]


def hashed(keys: Iterable[str]) -> NDArray[np.void]:
    hashes = b"".join(sha256(key.encode()).digest()[:_KEY_BYTES] for key in keys)
    return np.frombuffer(hashes, f"V{_KEY_BYTES}")


class Ledger:
    """The fate of each record, once all have been read: of those that share a key, the last wins."""

    def __init__(self, batches: Sequence[Entries]) -> None:
        keys = np.concatenate([hashed([]), *(batch.keys for batch in batches)])
        is_last = np.zeros(len(keys), bool)
        is_last[len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]] = True
        self.winners: list[Mask] = np.split(is_last, np.cumsum([len(batch.keys) for batch in batches], dtype=int))[:-1]
        """For each batch, the records that no later one supersedes."""
        self.live = [winners[batch.pending] for winners, batch in zip(self.winners, batches, strict=True)]
        """For each batch, which of its pending records are to be written."""
        self.replacing = [live & batch.replacing for live, batch in zip(self.live, batches, strict=True)]
        self.words = sum(int(batch.lengths[live].sum()) for live, batch in zip(self.live, batches, strict=True))
        self.checksum = f"{sum(batch.checksum for batch in batches):x}"
        self.read = len(keys)
        self.to_write = sum(int(live.sum()) for live in self.live)
        self.superseded = self.read - int(is_last.sum())
        self.unchanged = self.read - self.superseded - self.to_write
