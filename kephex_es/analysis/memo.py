"""Remembering what Python made of a word, where kernels can find it for the next batch."""

import threading
from collections.abc import Callable

import numpy as np

from kephex_es.analysis.kernels import Array, look_up, table_of
from kephex_es.analysis.strings import Strings

MOST_WORDS = 1 << 18
FEWEST_WORDS = 500
"""With fewer, as in a single text, looking for them costs more than it saves."""


class Memo:
    """A function of a list of words, for `Strings`. Threads may share it."""

    def __init__(self, function: Callable[[list[str]], list[str]]) -> None:
        self._function, self._lock = function, threading.Lock()
        self._parts = [(np.zeros(0, np.uint64), Strings.of([]))]
        """Hashes and results. The first part can be looked up; the others wait until it pays to make a new table."""
        self._known = table_of(self._parts[0][0]), self._parts[0][1]

    def __call__(self, words: Strings, chosen: Array, hashes: Array) -> Strings:
        """The results for the `chosen` words, which have these `hashes`."""
        if len(chosen) < FEWEST_WORDS:
            return self._work_out(words, chosen)
        table, results = self._known
        found = look_up(*table, hashes)
        is_new = found < 0
        new = self._work_out(words, chosen[is_new])
        self._learn(hashes[is_new], new)
        places = np.empty(len(found), np.int64)
        places[np.argsort(is_new, kind="stable")] = np.arange(len(found))  # the known words, and then the new
        return Strings.chain([results.take(found[~is_new]), new]).take(places)

    def _work_out(self, words: Strings, chosen: Array) -> Strings:
        return Strings.of(self._function(words.take(chosen).texts()))

    def _learn(self, hashes: Array, results: Strings) -> None:
        with self._lock:
            held = len(self._parts[0][0])
            if held >= MOST_WORDS or not len(hashes):
                return
            self._parts.append((hashes, results))
            if 4 * sum(len(own) for own, _ in self._parts[1:]) > held:
                keys, texts = zip(*self._parts, strict=True)
                hashes, firsts = np.unique(np.concatenate(keys), return_index=True)
                self._parts = [(hashes, Strings.chain(texts).take(firsts))]
                self._known = table_of(hashes), self._parts[0][1]
