"""A document's profile: weights for its keyphrases, and a line of its telling words and their neighbours."""

from dataclasses import dataclass

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array, kernel
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.strings import Strings, decode
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import OCCURRENCES
from kephex_es.layout import NEIGHBOUR
from kephex_es.profiles.neighbours import Neighbours
from kephex_es.profiles.shortlist import Shortlists, normalise, offer
from kephex_es.ranking import Ranked

WORDS = 96
NEIGHBOURS = 8
KEPT = 0.97
"""Words are stored until they hold this share of the squared weight. The rest are common, and slow to search for."""
TITLE_COUNT = 3
"""A word of the title counts as this many in the body."""

_WORD_REPEATS = 8.0
_NEIGHBOUR_REPEATS = 4.0
_LEAST_WEIGHT = 0.001
_SPACE, _HYPHEN, _END_OF_LINE = map(ord, " -\n")


@dataclass(frozen=True)
class Profiles:
    weights: Array
    """For each ranked phrase. Those of one document have a Euclidean length of 1."""
    terms: list[str]
    """For each document its words, then its neighbours, each repeated by its weight so that BM25 can score it."""
    acronyms: dict[int, list[str]]
    """For each ranked phrase that has any, the acronyms that find it."""


class Profiler:
    """Profiles documents against one corpus model. Threads may share it."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._neighbours = Neighbours(corpus.bags, len(corpus.df))
        self._neighbour_names = Strings.of(NEIGHBOUR + name for name in corpus.names(self._neighbours.rows))
        self._worth = _worth(corpus.counts[:, OCCURRENCES], corpus.df, corpus.documents)

    def profiles(self, batch: Batch, ranked: Ranked) -> Profiles:
        rows = self._corpus.rows(batch.words.id)
        rarity = (8 - np.clip(batch.words.zipf / 10, 2.5, 7.5)) ** 0.3
        words = Shortlists.empty(len(batch), WORDS)
        _choose(batch.tokens.bounds, batch.tokens.word, ranked.roles, self._worth[rows] * rarity, *words)
        weights, acronyms = _phrase_weights(ranked), ranked.acronyms(self._corpus.acronyms)
        if not words.weights.any():
            return Profiles(weights, [""] * len(batch), acronyms)
        neighbours = self._neighbours.around(words, rows, NEIGHBOURS)
        squares = words.weights**2
        words.weights[squares.cumsum(axis=1) - squares > KEPT] = 0
        own = _lines(words, batch.folded, _WORD_REPEATS)
        others = _lines(neighbours, self._neighbour_names, _NEIGHBOUR_REPEATS)
        return Profiles(weights, [(first + last)[:-1] for first, last in zip(own, others, strict=True)], acronyms)


def _worth(tf: Array, df: Array, documents: int) -> Array:
    """What one occurrence of each word says about a document.

    The engine applies idf itself, so little of it is needed here. A word that comes in bursts names a subject, and
    one that no other document has matches nothing yet.
    """
    tf, df = np.maximum(tf, 1), np.maximum(df, 1)
    idf = np.log((documents + 1) / (df + 0.5))
    burstiness = np.log1p((tf + 2 * tf.sum() / df.sum()) / (df + 2))
    return np.maximum(idf, _LEAST_WEIGHT) ** 0.35 * burstiness * (df - 0.9) / (df - 0.6)


def _phrase_weights(ranked: Ranked) -> Array:
    weights = np.sqrt(ranked.scores)
    owners = np.repeat(np.arange(len(ranked.offsets) - 1), np.diff(ranked.offsets))
    return np.maximum(weights / np.sqrt(np.bincount(owners, weights**2))[owners], _LEAST_WEIGHT).astype(np.float32)


def _lines(lists: Shortlists, names: Strings, repeats: float) -> list[str]:
    times = np.where(lists.weights > 0, np.maximum(np.rint(lists.weights * repeats), 1), 0).astype(np.int32)
    size = (np.append(np.diff(names.starts), 0)[lists.items] * times).sum() + len(times)
    return decode(_write(lists.items, times, *names, np.empty(size, np.uint32))).split("\n")[:-1]


@kernel
def _choose(bounds: Array, words: Array, roles: Array, worth: Array, items: Array, weights: Array) -> None:
    counts, met = np.zeros(len(worth), np.int32), np.empty(len(worth), np.int32)
    for document in range(len(bounds)):
        count = 0
        for token in range(bounds[document, 0], bounds[document, 2]):
            if roles[token] & CONTENT:
                word = words[token]
                if not counts[word]:
                    met[count] = word
                    count += 1
                counts[word] += TITLE_COUNT if token < bounds[document, 1] else 1
        chief, chief_weights = items[document], weights[document]
        for word in met[:count]:
            offer(chief, chief_weights, word, worth[word] * np.sqrt(counts[word]))
            counts[word] = 0
        normalise(chief_weights)


@kernel
def _write(items: Array, times: Array, points: Array, starts: Array, text: Array) -> Array:
    """A line for each row of `items`, in which every name is followed by a space and has none inside it."""
    filled = 0
    for row in range(len(items)):
        for place in range(items.shape[1]):
            for _ in range(times[row, place]):
                for at in range(starts[items[row, place]], starts[items[row, place] + 1]):
                    text[filled] = points[at] if points[at] > _SPACE else _HYPHEN if points[at] else _SPACE
                    filled += 1
        text[filled] = _END_OF_LINE
        filled += 1
    return text
