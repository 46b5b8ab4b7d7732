"""Rows of whole numbers under sorted keys, which add up key by key."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.pipeline import ordered_map

_ROWS_AT_ONCE = 1 << 16


class Table(NamedTuple):
    keys: Array
    rows: Array

    @classmethod
    def of(cls, keys: Array, rows: Array) -> Self:
        """The rows summed by key, without those that come to nothing."""
        return cls(*_sum_by_key(keys, rows, np.argsort(keys)))

    @classmethod
    def total(cls, tables: Sequence[Self], workers: int | None = 1) -> Self:
        """They are added a range of keys at a time, which stays in the processor's cache."""
        longest = max((table.keys for table in tables), key=len)
        ranges = 1 + sum(len(table.keys) for table in tables) // _ROWS_AT_ONCE
        limits = longest[np.arange(1, ranges) * len(longest) // ranges]
        cuts = [[0, *np.searchsorted(table.keys, limits).tolist(), len(table.keys)] for table in tables]

        def add_range(at: int) -> Table:
            parts = [
                [column[own[at] : own[at + 1]] for column in table] for table, own in zip(tables, cuts, strict=True)
            ]
            return cls.of(*_chained(parts))

        return cls(*_chained(ordered_map(add_range, range(ranges), workers if ranges > 1 else 1)))

    def find(self, keys: Array) -> Array:
        """The position of each of `keys`, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        places = np.searchsorted(self.keys, keys) % len(self.keys)
        return np.where(self.keys[places] == keys, places, -1)

    def among(self, keys: Array) -> Self:
        """The rows of those of `keys` that it has."""
        places = np.unique(self.find(keys))
        return self.at(places[places >= 0])

    def positive(self) -> Self:
        """The rows that start with two counts above zero. Removing what an older tagger counted can leave others."""
        return self.where((self.rows[:, 0] > 0) & (self.rows[:, 1] > 0))

    def where(self, kept: Array) -> Self:
        return self if kept.all() else self.at(kept)

    def at(self, places: Array) -> Self:
        return type(self)(self.keys[places], self.rows[places])


def _chained(tables: Iterable[Sequence[Array]]) -> Iterator[Array]:
    return map(np.concatenate, zip(*tables, strict=True))


@kernel
def _sum_by_key(keys: Array, rows: Array, order: Array) -> tuple[Array, Array]:
    distinct, sums = np.empty(len(keys), np.uint64), np.zeros(rows.shape, np.int64)
    count = 0
    for position in range(len(order)):
        source = order[position]
        distinct[count] = keys[source]
        is_zero = True
        for column in range(rows.shape[1]):
            sums[count, column] += rows[source, column]
            is_zero &= sums[count, column] == 0
        count += not is_zero and (position + 1 == len(order) or keys[order[position + 1]] != keys[source])
    return distinct[:count], sums[:count]
