"""A document's profile: weights for its keyphrases, and a line of its words, their neighbours and its themes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.kernels import Array, kernel
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.strings import Strings, decode
from kephex_es.corpus import Counts
from kephex_es.corpus.usage import is_telling
from kephex_es.layout import NEIGHBOUR, SKETCH_BITS, THEME
from kephex_es.pipeline import side_by_side
from kephex_es.profiles.background import Background
from kephex_es.profiles.neighbours import Neighbours
from kephex_es.profiles.shortlist import Shortlists, normalise, offer
from kephex_es.profiles.themes import Themes
from kephex_es.ranking import Ranked

WORDS = 96
"""How many of a document's words decide its neighbours, themes and sketch."""
STORED = 28
"""How many of them are stored. Each makes the search slower, and more change little."""
NEIGHBOURS = 4
TITLE_COUNT = 3
"""A word of the title counts as this many in the body."""
OTHER_COUNT = 0.5
"""What a word counts as where it is no noun or adjective."""

_WORD_REPEATS, _NEIGHBOUR_REPEATS, _THEME_REPEATS = 9.0, 3.0, 2.0
_LEAST_WEIGHT = 0.001
_SPACE, _HYPHEN, _END_OF_LINE = map(ord, " -\n")


@dataclass(frozen=True)
class Profiles:
    weights: Array
    """For each ranked phrase. Those of one document have a Euclidean length of 1."""
    terms: list[str]
    """For each document its words, neighbours and themes, each repeated by its weight so that BM25 can score it."""
    sketches: list[str]
    """For each document a bit for each of its chief words, in hexadecimal, by which its copies are known."""


class Profiler:
    """Profiles documents against one collection's counts. Threads may share it."""

    def __init__(self, counts: Counts, workers: int | None = None) -> None:
        self._background = known = Background(counts)
        self._rarity = known.idf**0.75
        self._neighbours, self._themes = side_by_side(
            partial(Neighbours, known.bags, len(known.shared)),
            partial(Themes, known.bags, (known.worth * self._rarity)[known.shared]),
            workers,
        )
        names = known.names.texts()
        self._neighbour_names, self._theme_names = (
            Strings.of([mark + name for name in names]) for mark in (NEIGHBOUR, THEME)
        )

    def profiles(self, ranked: Ranked) -> Profiles:
        batch, known = ranked.batch, self._background
        rows = known.rows(batch.words.id)
        words = Shortlists.empty(len(batch), WORDS)
        _choose(batch.tokens, known.worth[rows] * (8 - np.clip(batch.words.zipf / 10, 2.5, 7.5)) ** 0.3, *words)
        if not words.weights.any():
            return Profiles(_phrase_weights(ranked), [""] * len(batch), ["0" * (SKETCH_BITS // 4)] * len(batch))
        places = known.places[rows][words.items]
        neighbours = self._neighbours.around(places, words.weights, NEIGHBOURS)
        themes = self._themes.of(places, words.weights * self._rarity[rows][words.items])
        parts = (
            _lines(Shortlists(*(own[:, :STORED].copy() for own in words)), batch.folded, _WORD_REPEATS),
            _lines(neighbours, self._neighbour_names, _NEIGHBOUR_REPEATS),
            _lines(themes, self._theme_names, _THEME_REPEATS),
        )
        terms = ["".join(own)[:-1] for own in zip(*parts, strict=True)]
        return Profiles(_phrase_weights(ranked), terms, _sketches(words, batch.words.id))


def _sketches(words: Shortlists, ids: Array) -> list[str]:
    bits = np.zeros((len(words.items), SKETCH_BITS + 1), bool)
    np.put_along_axis(bits, np.where(words.weights > 0, ids[words.items] % SKETCH_BITS, SKETCH_BITS), True, axis=1)
    return np.packbits(bits[:, :-1], axis=1).tobytes().hex(" ", SKETCH_BITS // 8).split()


def _phrase_weights(ranked: Ranked) -> Array:
    weights = np.sqrt(ranked.scores)
    owners = np.repeat(np.arange(len(ranked.offsets) - 1), np.diff(ranked.offsets))
    return np.maximum(weights / np.sqrt(np.bincount(owners, weights**2))[owners], _LEAST_WEIGHT).astype(np.float32)


def _lines(lists: Shortlists, names: Strings, repeats: float) -> list[str]:
    times = np.where(lists.weights > 0, np.maximum(np.rint(lists.weights * repeats), 1), 0).astype(np.int32)
    size = (np.append(np.diff(names.starts), 0)[lists.items] * times).sum() + len(times)
    return decode(_write(lists.items, times, *names, np.empty(size, np.uint32))).split("\n")[:-1]


@kernel
def _choose(tokens: Tokens, worth: Array, items: Array, weights: Array) -> None:
    counts, met = np.zeros(len(worth), np.float32), np.empty(len(worth) + 1, np.int32)
    for document in range(len(tokens.bounds)):
        first, body, end = tokens.bounds[document]
        count = 0
        for token in range(first, end):
            word, telling = tokens.word[token], is_telling(tokens, token)
            met[count] = word
            count += telling & (counts[word] == 0)
            counts[word] += (
                telling * (1 if tokens.role[token] & CONTENT else OTHER_COUNT) * (TITLE_COUNT if token < body else 1)
            )
        chief, chief_weights = items[document], weights[document]
        for word in met[:count]:
            offer(chief, chief_weights, word, worth[word] * min(counts[word], np.sqrt(counts[word])))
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
