"""Finding every occurrence of the chosen phrases in the original text."""

import numpy as np

from kephex_es.analysis.batch import Forms, Tokens, Words
from kephex_es.analysis.kernels import Array, capacity, kernel, mix, slot
from kephex_es.analysis.scanner import BREAK, NONPROSE
from kephex_es.analysis.spellings import DIGIT, LETTER
from kephex_es.keyphrases import Position
from kephex_es.ranking.ranker import Ranked
from kephex_es.ranking.spans import Spans, key_of

_LONGEST = 12
"""In tokens: a hyphenated phrase may also be written as separate words."""


def positions(ranked: Ranked) -> list[list[Position]]:
    """For each of the phrases, where it occurs."""
    batch = ranked.batch
    found: list[list[Position]] = [[] for _ in ranked.phrases]
    for span, in_title, start, end in _occurrences(batch.tokens, batch.forms, batch.words, ranked.spans).tolist():
        found[span].append(Position("title" if in_title else "text", start, end))
    return found


@kernel
def _occurrences(tokens: Tokens, forms: Forms, words: Words, spans: Spans) -> Array:
    found, count = np.empty((_LONGEST * len(tokens.word), 4), np.int32), 0
    for document in range(len(tokens.bounds)):
        first, body, end = tokens.bounds[document]
        table = np.zeros(capacity(4 * (spans.offsets[document + 1] - spans.offsets[document])), np.uint64)
        numbers = np.empty(len(table), np.int32)
        for span in range(spans.offsets[document], spans.offsets[document + 1]):
            key = mix(key_of(words, tokens.word, spans.first[span], spans.length[span]))
            numbers[slot(table, key)], table[slot(table, key)] = span, key
        for start in range(first, end):
            for last in range(start, min(start + _LONGEST, end)):
                is_word = forms.shape[tokens.spelling[last]] & (LETTER | DIGIT)
                if not is_word or tokens.place[last] & NONPROSE or (last > start and tokens.place[last] & BREAK):
                    break
                if words.hash[tokens.word[start]] and words.hash[tokens.word[last]]:  # not a possessive's ending
                    place = slot(table, mix(key_of(words, tokens.word, start, last + 1 - start)))
                    if table[place]:
                        found[count, 0], found[count, 1] = numbers[place], start < body
                        found[count, 2], found[count, 3] = tokens.start[start], tokens.end[last]
                        count += 1
    return found[:count]
