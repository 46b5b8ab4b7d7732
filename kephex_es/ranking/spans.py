"""Scored runs of tokens: what every method returns."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis.batch import Words
from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import Array


class Spans(NamedTuple):
    """Document `d` owns entries `offsets[d]:offsets[d + 1]` of the other arrays."""

    offsets: Array
    first: Array
    """The first token of the occurrence that shows the phrase."""
    length: Array
    times: Array
    """How often the phrase occurs in the document."""
    scores: Array

    def scaled(self) -> Spans:
        """With each document's scores divided by its highest."""
        sizes = np.diff(self.offsets)
        highest = np.maximum.reduceat(self.scores, self.offsets[:-1][sizes > 0])
        return self._replace(scores=self.scores / np.repeat(highest + (highest == 0), sizes[sizes > 0]))


@step
def key_of(words: Words, word: Array, first: int, length: int) -> np.uint64:
    """The hash of the identity of the phrase at these tokens."""
    key = np.uint64(0)
    for token in range(first, first + length):
        key = key * words.factor[word[token]] + words.hash[word[token]]
    return key
