"""Telling each document's language from a sample of its words.

A word costs each language the negative logarithm of its probability: from a list of the language's commonest words, or
else from its letter trigrams. Sampling stops once one language is far ahead, which in prose takes about a dozen words.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from kephex_es.analysis import characters
from kephex_es.analysis.characters import DIGIT, LOWER, MARK, UPPER
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, mix
from kephex_es.analysis.strings import extend
from kephex_es.languages.catalogue import CATALOGUE, DATA, UNRECOGNISED

MODEL_FILE = DATA / "detection.npz"
BY_WORDS = tuple(code for code, entry in CATALOGUE.items() if entry.wordfreq and not entry.script)
_BY_SCRIPT = tuple(code for code, entry in CATALOGUE.items() if entry.script)
_CODES = np.array([*BY_WORDS, UNRECOGNISED, *_BY_SCRIPT], object)
_ENGLISH, _NONE = BY_WORDS.index("en"), len(BY_WORDS)
_LATIN, _OTHER_SCRIPT = _ENGLISH, _NONE
"""Letters are counted under their language, or in these two places if their script has several."""
_CHINESE, _JAPANESE, _KOREAN = (_CODES.tolist().index(code) for code in ("zh", "ja", "ko"))

NAT = 8
"""Costs are whole numbers, this many to the unit of natural logarithm."""
TRIGRAM_ROWS, BUCKETS = 1 << 14, 1 << 16
_UNLISTED = 3 * NAT
_FUNCTION_WORD = 8 * NAT
_HEAD_START = 10 * NAT
"""English has it, so that a few words must be plainly something else."""
_DECISIVE = 30 * NAT
_WINDOW, _MOST_WINDOWS, _LONGEST_WORD = 32, 64, 24

_COST, _KNOWN, _TELLING, _LETTERS, _WORD, _OWN = range(6)
"""The rows of a document's tally, with a column for each language: its cost so far; the words in its list; the words
that no English text would have; its script's letters; the cost of the present word. The last row has these counts:"""
_WORDS, _SMALL, _SMALL_ENGLISH, _RUNNING, _RUNNING_SHORT, _FIGURES = range(6)
"""All words; those in lower case; of those, the English ones, and the ones before a space; of the last, the short.
And the numbers."""


class Model(NamedTuple):
    lower: Array
    """The lower case of the first code points; 0 for a mark that is passed over."""
    trigrams: Array
    """For each row of `trigram_row`, each language's cost."""
    buckets: Array
    keys: Array
    """Of the listed words, sorted; those with the top bits `b` are `keys[buckets[b]:buckets[b + 1]]`."""
    languages: Array
    costs: Array


def detect(text: Array, bounds: Array) -> list[str]:
    """The language of each `text[bounds[i]:bounds[i + 1]]`, where all of those begin after and end in a null."""
    return _CODES[_detect(text, bounds, characters.kinds(), _scripts(), _model(), len(_CODES))].tolist()


@cache
def _model() -> Model:
    with np.load(MODEL_FILE) as stored:
        return Model(**stored)


@cache
def _scripts() -> Array:
    """For each block of 16 code points, where its letters are counted."""
    blocks = np.full(0x11000, _OTHER_SCRIPT, np.uint8)
    for first, last in ((0, 0x36F), (0x1E00, 0x2BFF), (0xFB00, 0xFB0F), (0xFF00, 0xFF5F)):
        blocks[first >> 4 : (last >> 4) + 1] = _LATIN
    for number, code in enumerate(_BY_SCRIPT, _NONE + 1):
        for first, last in CATALOGUE[code].ranges():
            blocks[first >> 4 : (last >> 4) + 1] = number
    return blocks


@step
def trigram_row(first: int, second: int, third: int) -> int:
    """Of the letter `third` after the two others; 0 stands for either end of the word."""
    return int(mix(first << 42 | second << 21 | third) >> np.uint64(40)) & (TRIGRAM_ROWS - 1)


@step
def word_key(word_hash: Any) -> Any:
    return np.uint32(mix(word_hash) >> np.uint64(32))


@kernel
def _detect(text: Array, bounds: Array, kinds: Array, scripts: Array, model: Model, count: int) -> Array:
    found, tally = np.empty(len(bounds) - 1, np.int64), np.empty((_OWN + 1, count), np.int32)
    for document in range(len(found)):
        start, size = bounds[document], bounds[document + 1] - bounds[document] - 1
        for row in range(len(tally)):
            for column in range(count):
                tally[row, column] = 0
        tally[_COST, _ENGLISH] = -_HEAD_START
        windows = 1
        while windows < _MOST_WINDOWS and windows * _WINDOW < size:
            windows *= 2
        stride = int(0.382 * windows) | 1  # visits every window, and keeps those seen so far well spread
        for visit in range(windows):
            window = (visit * stride + windows // 4) % windows
            first, end = start + window * size // windows, start + (window + 1) * size // windows
            _read_window(text, first, min(end, first + _WINDOW), kinds, scripts, model, tally)
            if visit >= 2 + size // 2000 and _is_settled(tally):
                break
        found[document] = _verdict(tally)
    return found


@step
def _read_window(text: Array, first: int, end: int, kinds: Array, scripts: Array, model: Model, tally: Array) -> None:
    """Count the letters of `text[first:end]`, and weigh the words that begin there, but no pieces of code."""
    for at in range(first, end):
        point = text[np.uint64(at)]
        tally[_OWN, _FIGURES] += kinds[point] == DIGIT and text[at - 1] == ord(" ")
        if kinds[point] >= LOWER:
            script, before = scripts[point >> 4], text[at - 1]
            tally[_LETTERS, script] += 3 if script in (_CHINESE, _JAPANESE, _KOREAN) else 1
            if script <= _NONE and kinds[before] < MARK and not _is_code_symbol(before):
                _weigh_word(text, at, kinds, model, tally)


@step
def _is_code_symbol(point: int) -> bool:
    return point in (ord("/"), ord("\\"), ord("_"), ord("@"), ord("="), ord("."), ord("$"), ord("<"), ord("&"))


@step
def _weigh_word(text: Array, start: int, kinds: Array, model: Model, tally: Array) -> None:
    costs = tally[_WORD]
    for language in range(_NONE):
        costs[language] = _UNLISTED
    word_hash, first, second, end, is_ascii = np.uint64(0), 0, 0, start, True
    while True:
        point = text[np.uint64(end)]
        is_letter = kinds[point] >= MARK and kinds[point] != DIGIT and end - start < _LONGEST_WORD
        third = int(model.lower[point] if point < len(model.lower) else point) if is_letter else 0
        if third or not is_letter:
            row = model.trigrams[np.uint64(trigram_row(first, second, third))]
            for language in range(_NONE):
                costs[language] += row[language]
            if not is_letter:
                break
            word_hash, first, second = extend(word_hash, third), second, third
        is_ascii &= point < 128
        end += 1
    if kinds[point] != DIGIT and (point == ord(".") or not _is_code_symbol(point)) and end - start + (not is_ascii) > 1:
        is_capital = kinds[text[start]] == UPPER
        is_name = is_capital and kinds[text[start + 1]] != UPPER
        is_running = not is_capital and point == ord(" ")
        _add_word(word_key(extend(word_hash, 32)), end - start, is_ascii, is_capital, is_name, is_running, model, tally)


@step
def _add_word(
    key: Any, size: int, is_ascii: bool, is_capital: bool, is_name: bool, is_running: bool, model: Model, tally: Array
) -> None:
    costs, is_english = tally[_WORD], False
    for at in range(model.buckets[key >> 16], model.buckets[(key >> 16) + 1]):
        if model.keys[at] == key:  # English comes first
            language, cost = model.languages[at], int(model.costs[at])
            costs[language] = cost
            is_known = size > 3 or cost < _FUNCTION_WORD + NAT  # every list has most short strings
            tally[_KNOWN, language] += is_known
            is_english |= is_known and language == _ENGLISH
            is_function_word = cost < min(_FUNCTION_WORD, costs[_ENGLISH] - 2 * NAT)
            tally[_TELLING, language] += (is_function_word and not is_name) or not (
                is_english or is_capital or size < 4
            )
    lowest = costs[0]
    for language in range(_NONE):
        lowest = min(lowest, costs[language])
    # Any text may borrow a word, and above all a name, so one word counts only so far.
    most = np.int32(NAT * (8 if not is_capital else 2 if is_english and is_name else 6))
    for language in range(_NONE):
        tally[_COST, language] += min(np.int32(costs[language] - lowest), most)
    tally[_TELLING, _NONE] += not is_ascii and not is_english
    tally[_OWN, _WORDS] += 1
    tally[_OWN, _SMALL] += not is_capital
    tally[_OWN, _SMALL_ENGLISH] += not is_capital and is_english
    tally[_OWN, _RUNNING] += is_running
    tally[_OWN, _RUNNING_SHORT] += is_running and size <= 3


@step
def _cheapest(tally: Array, apart_from: Any) -> int:
    best = 1 if apart_from == 0 else 0
    for language in range(_NONE):
        if language != apart_from and tally[_COST, language] < tally[_COST, best]:
            best = language
    return best


@step
def _is_settled(tally: Array) -> bool:
    best, words = _cheapest(tally, np.int64(-1)), tally[_OWN, _WORDS]
    lead = tally[_COST, _cheapest(tally, best)] - tally[_COST, best]
    is_plain = best == _ENGLISH or 5 * tally[_TELLING, best] >= words
    return words >= 8 and lead >= _DECISIVE and is_plain and 5 * tally[_KNOWN, best] >= 3 * words


@step
def _verdict(tally: Array) -> int:
    letters, own = tally[_LETTERS], tally[_OWN]
    if 10 * letters[_JAPANESE] > letters[_CHINESE]:  # kana among kanji
        letters[_JAPANESE] += letters[_CHINESE]
    script: Any = np.int64(_LATIN)
    for other in range(_NONE, len(letters)):
        if letters[other] > letters[script]:
            script = other
    if script > _NONE:
        return script
    best = _cheapest(tally, np.int64(-1 if script == _LATIN else _ENGLISH))
    is_likely = 10 * tally[_KNOWN, best] >= 3 * own[_WORDS] - 3 and own[_WORDS] > 0
    if script == _OTHER_SCRIPT:
        return best if is_likely and tally[_KNOWN, best] else _NONE
    if best != _ENGLISH and is_likely and 10 * (tally[_TELLING, best] + tally[_TELLING, _NONE]) >= own[_WORDS]:
        return best
    is_prose = own[_RUNNING] >= 16 or (own[_RUNNING] >= 6 and own[_RUNNING_SHORT] > 0)
    is_prose |= own[_RUNNING] >= 9 and own[_SMALL_ENGLISH] == 0
    is_prose &= 3 * own[_RUNNING] > 2 * own[_SMALL]  # a list has more commas
    is_prose &= 4 * own[_FIGURES] < own[_WORDS]  # and a table has more numbers
    is_foreign = (is_prose and 3 * own[_SMALL_ENGLISH] < own[_SMALL]) or 3 * tally[_TELLING, _NONE] > own[_WORDS] + 3
    return _NONE if is_foreign else _ENGLISH
