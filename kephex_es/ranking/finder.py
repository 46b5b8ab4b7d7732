"""Finding given phrases in a batch, whatever their length and parts of speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens, Words
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array, mix, slot, table_of
from kephex_es.analysis.scanner import BREAK, GLUED, NONPROSE, SENTENCE
from kephex_es.analysis.strings import Strings


class Occurrences(NamedTuple):
    document: Array
    first: Array
    length: Array
    which: Array
    """A position among the things that were looked for."""

    def at(self, index: Array) -> Occurrences:
        return Occurrences(*(column[index] for column in self))

    def then(self, *others: Occurrences) -> Occurrences:
        """These and `others` in the order of their tokens. Of two that cover the same tokens, the one given first."""
        found = Occurrences(*np.concatenate([self, *others], axis=1, dtype=np.int32))
        return found.at(np.unique(found.first.astype(np.int64) << 32 | found.length, return_index=True)[1])


class Finder:
    def __init__(self, wanted: Sequence[tuple[int, str]]) -> None:
        """Each of `wanted` is the number of a scope, and folded words to find in the documents of that scope."""
        beginnings = [
            (scope, " ".join(words[:size]))
            for scope, text in wanted
            for words in [text.split()]
            for size in range(1, len(words))
        ]
        entries = [*beginnings, *wanted]  # of two with one key the later stays
        keys = Strings.of(text for _, text in entries).hashes() + np.array([scope for scope, _ in entries], np.uint64)
        self._table, positions = table_of(keys)
        self._which = positions - np.int32(len(beginnings))

    def find(self, batch: Batch, scopes: Array) -> Occurrences:
        """Every occurrence, in order. `scopes` has each document's."""
        room = len(batch.tokens.word)
        while True:
            found = np.empty((4, room), np.int32)
            count = _find(batch.tokens, batch.words, scopes.astype(np.uint64), self._table, self._which, found)
            if count <= room:
                return Occurrences(*found[:, :count].copy())
            room = count


@kernel
def _find(tokens: Tokens, words: Words, scopes: Array, table: Array, which: Array, found: Array) -> int:
    """Count the occurrences, and put as many in `found` as it has room for."""
    count = 0
    for document in range(len(tokens.bounds)):
        end = tokens.bounds[document, 2]
        for first in range(tokens.bounds[document, 0], end):
            key = np.uint64(0)
            for last in range(first, end):
                word = tokens.word[last]
                key = key * words.factor[word] + words.hash[word]
                place = slot(table, mix(key + scopes[document]))
                if not key or not table[place] or tokens.place[last] & NONPROSE:
                    break
                if last > first and (tokens.place[last] & SENTENCE or tokens.place[last] & (BREAK | GLUED) == BREAK):
                    break
                if which[place] >= 0 and words.hash[word]:  # a possessive's ending adds nothing
                    if count < found.shape[1]:
                        found[0, count], found[1, count] = document, first
                        found[2, count], found[3, count] = last + 1 - first, which[place]
                    count += 1
    return count
