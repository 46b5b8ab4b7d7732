"""The folded word that each id stands for."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import Strings


class Names(NamedTuple):
    ids: Array
    texts: Strings

    @classmethod
    def union(cls, parts: Sequence[Self]) -> Self:
        """Each id once, in order. Of two words with one id either will do, but it is always the same."""
        ids, texts = np.concatenate([part.ids for part in parts]), Strings.chain([part.texts for part in parts])
        order = np.argsort(ids << np.uint64(32) | texts.hashes() & np.uint64(0xFFFFFFFF))
        kept = order[np.diff(ids[order].astype(np.int64), prepend=-1) > 0]
        return cls(ids[kept], texts.take(kept))

    def of(self, ids: Array) -> Strings:
        """For a union, and ids that it holds."""
        return self.texts.take(np.searchsorted(self.ids, ids))
