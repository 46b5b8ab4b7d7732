"""A linear part-of-speech tagger that decides from left to right.

Most features depend on one word, so their weights are summed once for each distinct spelling. A word with a single
usual tag costs nothing more. Another is scored by those sums, and by its context too only if no tag leads clearly.
"""

from typing import Any

import numpy as np

from kephex_es.analysis import lanes
from kephex_es.analysis.kernels import Array, kernel, mix, step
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
    return _tag(spelling, places, rows, kinds, spellings.hash, np.where(is_sure, only, -1).astype(np.int8), packed)


@kernel
def _tag(spelling: Array, places: Array, rows: Array, kinds: Array, hashes: Array, sure: Array, packed: Array) -> Array:
    views = np.empty((4 * len(rows), 4), np.uint64)
    for index in range(len(rows)):
        for view in range(4):
            sums = lanes.row(packed, rows[index, COLUMNS[view]])
            for column in range(COLUMNS[view] + 1, COLUMNS[view + 1]):
                sums = lanes.add(sums, packed, rows[index, column])
            for word in range(4):
                views[4 * index + view, word] = sums[word]
    tags, context = np.empty(len(spelling), np.uint8), np.empty(CONTEXT_FEATURES, np.int64)
    undecided, count = np.empty(len(spelling) + 1, np.int64), 0
    for token in range(len(spelling)):
        tags[token], undecided[count] = sure[spelling[token]], token
        count += sure[spelling[token]] < 0
    for margin in (_CLEAR_LEAD, 0):
        pending, count = undecided[:count], 0
        for token in pending:
            own = int(spelling[token])
            before, after = neighbour(spelling, places, token, -1), neighbour(spelling, places, token, 1)
            sums = lanes.add(lanes.row(views, 4 * own + OWN), views, 4 * before + BEFORE)
            sums = lanes.add(sums, views, 4 * after + AFTER)
            sums = lanes.add(sums, views, 4 * neighbour(spelling, places, token, 2) + AFTER_NEXT)
            if not margin:
                context_features(context, hashes, kinds, (before, own, after), history_at(tags, places, token))
                for feature in range(CONTEXT_FEATURES):
                    sums = lanes.add(sums, packed, context[feature])
            tags[token], is_close = lanes.leader(sums, margin)
            undecided[count] = token
            count += is_close
    return tags
