"""Which words and phrases the training documents' labellers chose more often than their signals predict."""

from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import Array, look_up, table_of
from kephex_es.corpus.table import Table

UNIT = 100
ANYWHERE, AS_HEAD, AS_MODIFIER = map(np.uint64, (1, 2, 3))
"""Added to a word's hash, for the key of its use in a phrase. A phrase's key is its own."""


class Priors(NamedTuple):
    table: Array
    positions: Array
    values: Array
    """The log of observed over expected, and of one plus observed; with a last row of zeros."""

    @classmethod
    def of(cls, counts: Table) -> Self:
        """From how often, in hundredths, each key was in a right phrase and was expected to be."""
        observed, expected = np.append(counts.rows / UNIT, [[0, 0]], axis=0).T
        values = np.stack([np.log((observed + 1) / (expected + 1)), np.log1p(observed)], axis=1)
        return cls(*table_of(counts.keys), values.astype(np.float32))

    def find(self, keys: Array) -> Array:
        return self.values.take(look_up(self.table, self.positions, keys), 0)
