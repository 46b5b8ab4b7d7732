"""Rows of whole numbers under sorted keys, which add up key by key."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import Array, kernel


class Table(NamedTuple):
    keys: Array
    rows: Array

    @classmethod
    def of(cls, keys: Array, rows: Array) -> Self:
        """The rows summed by key, without those that come to nothing."""
        return cls(*_sum_by_key(keys, rows, np.argsort(keys)))

    @classmethod
    def total(cls, tables: Sequence[Self]) -> Self:
        return cls.of(
            np.concatenate([table.keys for table in tables]), np.concatenate([table.rows for table in tables])
        )

    def find(self, keys: Array) -> Array:
        """The position of each of `keys`, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        places = np.searchsorted(self.keys, keys) % len(self.keys)
        return np.where(self.keys[places] == keys, places, -1)

    def among(self, keys: Array) -> Self:
        """The rows of those of `keys` that it has."""
        places = np.unique(self.find(keys))
        return type(self)(self.keys[places[places >= 0]], self.rows[places[places >= 0]])

    def positive(self) -> Self:
        """The rows that start with two counts above zero. Removing what an older tagger counted can leave others."""
        return self.where((self.rows[:, 0] > 0) & (self.rows[:, 1] > 0))

    def where(self, kept: Array) -> Self:
        return self if kept.all() else type(self)(self.keys[kept], self.rows[kept])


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
