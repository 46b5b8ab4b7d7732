"""A document's profile: weights for its keyphrases, and a line of its words, their neighbours and its themes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.scanner import TELLING
from kephex_es.analysis.strings import Strings, append, decode, split
from kephex_es.corpus import Counts
from kephex_es.corpus.frequencies import is_counted
from kephex_es.corpus.shortlist import PADDING, Shortlists, fill, normalise
from kephex_es.layout import NEIGHBOUR, SKETCH_BITS, THEME
from kephex_es.pipeline import side_by_side
from kephex_es.profiles.background import Background
from kephex_es.profiles.neighbours import Neighbours
from kephex_es.profiles.themes import CLUSTERINGS, NEAREST, Themes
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

_KINDS = STORED, NEIGHBOURS, CLUSTERINGS * NEAREST
_MARKS = np.repeat([0, ord(NEIGHBOUR), ord(THEME)], _KINDS)
_REPEATS = np.repeat(np.array([9, 3, 2], np.float32), _KINDS)
"""How often a word, a neighbour and a theme of weight 1 would be written."""
_LEAST_WEIGHT = 0.001
_SPACE, _HYPHEN = map(ord, " -")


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

    def profiles(self, ranked: Ranked) -> Profiles:
        batch, known = ranked.batch, self._background
        rows = known.rows(batch.words.id)
        rarity = 8 - np.clip(batch.words.zipf / 10, 2.5, 7.5)
        # A sketch owes nothing to the collection, so that a copy is known in whichever run it comes.
        words, sketched = Shortlists.empty(len(batch), WORDS), Shortlists.empty(len(batch), WORDS)
        _choose(batch.tokens, (known.worth[rows] * rarity**0.3, rarity), (words, sketched))
        places = known.places[rows].take(words.items)
        neighbours = self._neighbours.around(places, words.weights, NEIGHBOURS)
        themes = self._themes.of(places, words.weights * self._rarity[rows].take(words.items))
        used, numbers = np.unique(np.hstack([neighbours.items, themes.items]), return_inverse=True)
        names = Strings.chain([batch.folded, known.names.take(used[: len(known.shared)])])
        weights = np.hstack([words.weights[:, :STORED], neighbours.weights, themes.weights])
        terms = _lines(np.hstack([words.items[:, :STORED], numbers + len(rows)]), weights * _REPEATS, names)
        return Profiles(_phrase_weights(ranked), terms, _sketches(sketched, batch.words.id))


def _sketches(words: Shortlists, ids: Array) -> list[str]:
    return _set_bits(*words, ids).tobytes().hex(" ", SKETCH_BITS // 8).split()


@kernel
def _set_bits(items: Array, weights: Array, ids: Array) -> Array:
    sketches = np.zeros((len(items), SKETCH_BITS // 8), np.uint8)
    for row in range(len(items)):
        for place in range(items.shape[1]):
            if weights[row, place] > 0:
                bit = ids[items[row, place]] % SKETCH_BITS
                sketches[row, bit // 8] |= 128 >> bit % 8
    return sketches


def _phrase_weights(ranked: Ranked) -> Array:
    weights = np.sqrt(ranked.scores)
    owners = np.repeat(np.arange(len(ranked.offsets) - 1), np.diff(ranked.offsets))
    return np.maximum(weights / np.sqrt(np.bincount(owners, weights**2))[owners], _LEAST_WEIGHT).astype(np.float32)


def _lines(items: Array, repeats: Array, names: Strings) -> list[str]:
    times = np.where(repeats > 0, np.maximum(np.rint(repeats), 1), 0).astype(np.int32)
    size = ((np.append(np.diff(names.starts), 0)[items] + 1) * times).sum() + len(times)
    points = names.points.copy()
    points[names.points <= _SPACE] = _HYPHEN
    points[names.starts[1:] - 1] = _SPACE
    return split(decode(_write(items, times, _MARKS, points, names.starts, np.empty(size, np.uint32))))


@kernel
def _choose(tokens: Tokens, worths: tuple[Array, Array], lists: tuple[Shortlists, Shortlists]) -> None:
    """Each document's chief words, by each measure of a word's worth."""
    counts, merits = np.zeros(len(worths[0]), np.float32), np.zeros(len(worths[0]) + PADDING, np.float32)
    met = np.empty(len(counts) + 1, np.int32)
    for document in range(len(tokens.bounds)):
        first, body, end = tokens.bounds[document]
        count = 0
        for token in range(first, end):
            word, telling = tokens.word[token], is_counted(tokens, token, TELLING)
            met[count] = word
            count += telling & (counts[word] == 0)
            counts[word] += (
                telling * (1 if tokens.role[token] & CONTENT else OTHER_COUNT) * (TITLE_COUNT if token < body else 1)
            )
        for measure in range(len(worths)):
            worth, (items, weights) = worths[measure], lists[measure]
            for place, word in enumerate(met[:count]):
                merits[place] = worth[word] * min(counts[word], np.sqrt(counts[word]))
            fill(items[document], weights[document], met[:count], merits)
            normalise(weights[document])
        for word in met[:count]:
            counts[word] = 0


@kernel
def _write(items: Array, times: Array, marks: Array, points: Array, starts: Array, text: Array) -> Array:
    """A string for each row of `items`: their names, each after its column's mark, less the last space."""
    filled = 0
    for row in range(len(items)):
        for place in range(items.shape[1]):
            for _ in range(times[row, place]):
                text[filled] = marks[place]
                item = items[row, place]
                filled = append(text, filled + (marks[place] > 0), points, starts[item], starts[item + 1])
        filled -= times[row, 0] > 0
        text[filled] = 0
        filled += 1
    return text[:filled]
