"""A linear part-of-speech tagger that decides from left to right.

Most features depend on one word, so their weights are summed once for each distinct spelling. A word with a single
usual tag costs nothing more. Another is scored by those sums, and by its context too only if no tag leads clearly.
"""

from typing import Any

import numpy as np

from kephex_es.analysis import lanes
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, ahead, mix
from kephex_es.analysis.scanner import SENTENCE
from kephex_es.analysis.spellings import CAPITAL, Spellings
from kephex_es.analysis.strings import extend

TAGS = (
    *("NOUN", "NAME", "ADJECTIVE", "PARTICIPLE", "GERUND", "VERB", "ADVERB", "NUMBER"),
    *("DETERMINER", "ADPOSITION", "AUXILIARY", "PRONOUN", "CONJUNCTION", "SUBORDINATOR", "PUNCTUATION", "OTHER"),
)
NOUN, NAME, ADJECTIVE, PARTICIPLE, GERUND, VERB, ADVERB, NUMBER = range(8)
DETERMINER, ADPOSITION, AUXILIARY, PRONOUN, CONJUNCTION, SUBORDINATOR, PUNCTUATION, OTHER = range(8, 16)
TAG_COUNT = len(TAGS)

ROWS = 1 << 17
OWN, BEFORE, AFTER, AFTER_NEXT = range(4)
COLUMNS = (0, 12, 15, 20, 22)
"""Which of a spelling's features describe it as the token itself, the one before, the one after, and the next."""
CONTEXT_FEATURES = 7
_SURE_ZIPF = 50
_CLEAR_LEAD = 30
_VIEWS = len(COLUMNS) - 1
_LAST_BIT = (np.frexp(np.arange(1 << TAG_COUNT))[1] - 1).astype(np.int8)


@step
def _row(template: int, value: Any) -> int:
    return int(mix(np.uint64(value) * np.uint64(64) + np.uint64(template)) >> np.uint64(40)) & (ROWS - 1)


@step
def _pair(first: Any, second: Any) -> Any:
    return mix(first) * np.uint64(3) + np.uint64(second)


@kernel
def _spelling_features(
    points: Array, starts: Array, lower: Array, hashes: Array, shape: Array, entries: Array
) -> tuple[Array, Array]:
    rows, kinds = np.empty((len(shape), COLUMNS[-1]), np.int32), np.empty(len(shape), np.uint64)
    endings = np.zeros(6, np.uint64)
    for index in range(len(shape)):
        start, end = starts[lower[index]], starts[lower[index] + 1] - 1
        for size in range(1, 6):
            endings[size] = extend(endings[size - 1], points[end - size] if end - size >= start else 1)
        beginning = np.uint64(0)
        for at in range(start, min(end, start + 3)):
            beginning = extend(beginning, points[at])
        entry, word, form = entries[index], hashes[index], shape[index]
        kind = kinds[index] = _pair(entry.tags, form & CAPITAL) if entry.tags else _pair(endings[2], form)
        values = (
            *(word, endings[1], endings[2], endings[3], endings[4], endings[5], beginning, kind),
            *(
                _pair(form, entry.case),
                _pair(entry.family, endings[1]),
                _pair(entry.zipf // 10, entry.tags),
                _pair(word, form),
            ),
            *(word, kind, endings[3]),
            *(word, kind, endings[3], _pair(form, 0), _pair(entry.family, endings[1])),
            *(word, kind),
        )
        for template in range(COLUMNS[-1]):
            rows[index, template] = _row(template, values[template])
    return rows, kinds


def spelling_features(spellings: Spellings) -> tuple[Array, Array]:
    """The rows of weights that each spelling selects, and the kind of word that it is."""
    return _spelling_features(*spellings.texts, spellings.lower, spellings.hash, spellings.shape, spellings.entry)


@step
def context_features(rows: Array, hashes: Array, kinds: Array, around: tuple[int, int, int], history: int) -> None:
    """Fill `rows` for the spellings before, at and after a token, and the two tags before it."""
    before, own, after = around
    previous = history % TAG_COUNT
    rows[0] = _row(30, history)
    rows[1] = _row(31, _pair(kinds[own], previous))
    rows[2] = _row(32, _pair(kinds[own], kinds[after]))
    rows[3] = _row(33, _pair(kinds[after], previous))
    rows[4] = _row(34, _pair(hashes[own], previous))
    rows[5] = _row(35, _pair(kinds[own], hashes[after]))
    rows[6] = _row(36, _pair(kinds[own], hashes[before]))


@step
def neighbour(spelling: Array, places: Array, token: int, distance: int) -> int:
    """The spelling `distance` (-1, 1 or 2) tokens away, or the empty one if that is in another sentence."""
    other = token + distance
    if other >= len(spelling) or (places[max(token, other)] | places[token + (distance > 0)]) & SENTENCE:
        return 0
    return int(spelling[other])


@step
def history_at(tags: Array, places: Array, token: int) -> int:
    """The two tags before `token` as one number; a sentence starts as if after punctuation."""
    if places[token] & SENTENCE:
        return PUNCTUATION * TAG_COUNT + PUNCTUATION
    return int((PUNCTUATION if places[token - 1] & SENTENCE else tags[token - 2]) * TAG_COUNT + tags[token - 1])


def tag(spelling: Array, places: Array, spellings: Spellings, packed: Array) -> Array:
    """Each token's part of speech, by the weights in `Lexicon.packed`."""
    rows, kinds = spelling_features(spellings)
    usual, zipf = spellings.entry["tags"], spellings.entry["zipf"]
    only = np.frexp(usual)[1] - 1
    is_sure = (
        (np.bitwise_count(usual) == 1) & (spellings.shape & CAPITAL == 0) & ((zipf >= _SURE_ZIPF) | (only > NUMBER))
    )
    sure = np.where(is_sure, only, -1).astype(np.int8)
    return _tag(spelling, places, _views(rows, packed), kinds, spellings.hash, sure, packed)


@kernel
def _views(rows: Array, packed: Array) -> Array:
    """What each spelling adds to the scores of a token's tags, from each place that it may have beside the token."""
    views = np.empty((len(rows), _VIEWS, TAG_COUNT), np.int16)
    for index in range(len(rows)):
        soon = rows[min(index + 2, len(rows) - 1)]
        for column in range(COLUMNS[-1]):
            lanes.prefetch(packed, soon[column] * TAG_COUNT)
        for view in range(_VIEWS):
            sums = _scores(packed, rows[index, COLUMNS[view]])
            for column in range(COLUMNS[view] + 1, COLUMNS[view + 1]):
                sums = lanes.add(sums, _scores(packed, rows[index, np.uint64(column)]))
            lanes.store(views, (index * _VIEWS + view) * TAG_COUNT, sums)
    return views


@kernel
def _tag(
    spelling: Array, places: Array, views: Array, kinds: Array, hashes: Array, sure: Array, packed: Array
) -> Array:
    tags, context = np.empty(len(spelling), np.uint8), np.empty(CONTEXT_FEATURES, np.int64)
    undecided, count = np.empty(len(spelling) + 1, np.uint32), 0
    token: Any
    for token in range(len(spelling)):
        only = sure[np.uint32(spelling[token])]
        tags[token], undecided[np.uint64(count)] = only, token
        count += only < 0
    for margin in (_CLEAR_LEAD, 0):
        pending, count = undecided[:count], 0
        for index in range(len(pending)):
            token = np.int64(pending[index])
            _prefetch_views(views, spelling, ahead(pending, index))
            own = int(spelling[token])
            before, after = neighbour(spelling, places, token, -1), neighbour(spelling, places, token, 1)
            sums = lanes.add(_scores(views, _VIEWS * own + OWN), _scores(views, _VIEWS * before + BEFORE))
            sums = lanes.add(sums, _scores(views, _VIEWS * after + AFTER))
            sums = lanes.add(sums, _scores(views, _VIEWS * neighbour(spelling, places, token, 2) + AFTER_NEXT))
            if not margin:
                context_features(context, hashes, kinds, (before, own, after), history_at(tags, places, token))
                for feature in range(CONTEXT_FEATURES):
                    sums = lanes.add(sums, _scores(packed, context[feature]))
            close = lanes.at_least(sums, lanes.highest(sums) - margin)
            tags[token], undecided[np.uint64(count)] = _LAST_BIT[np.uint64(close)], token
            count += lanes.count_bits(close) > 1
    return tags


@step
def _scores(weights: Array, row: int) -> Any:
    return lanes.load(weights, row * TAG_COUNT, TAG_COUNT)


@step
def _prefetch_views(views: Array, spelling: Array, token: int) -> None:
    for distance in range(-1, 3):
        first = spelling[min(token + distance, len(spelling) - 1)] * _VIEWS * TAG_COUNT
        lanes.prefetch(views, first + (OWN if distance < 1 else AFTER_NEXT) * TAG_COUNT)
