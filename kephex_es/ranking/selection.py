"""Picking each document's list from its scored phrases."""

import numpy as np

from kephex_es.analysis.batch import Tokens, Words
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import FILLER, VAGUE
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.tagger import NAME, NUMBER
from kephex_es.ranking.spans import Spans, key_of


def select(tokens: Tokens, words: Words, spans: Spans, top: int, varied: bool) -> tuple[Spans, Array]:
    """The `top` best distinct phrases of each document, best first, and where in `spans` each was.

    If `varied`, a phrase loses score for each better one that it nearly repeats.
    """
    offsets, picked, scores = _select(tokens, words, spans, top, varied)
    return Spans(offsets, spans.first[picked], spans.length[picked], spans.times[picked], -scores[picked]), picked


@kernel
def _select(tokens: Tokens, words: Words, spans: Spans, top: int, varied: bool) -> tuple[Array, Array, Array]:
    scores = spans.scores.copy()
    offsets, picked = np.zeros(len(spans.offsets), np.int64), np.empty(len(scores), np.int64)
    work = np.empty(min(top, len(scores)), np.uint64), np.zeros(len(scores), np.int32), scores
    for document in range(len(offsets) - 1):
        own = offsets[document]
        offsets[document + 1] = own + _pick(tokens, words, spans, document, varied, work, picked[own:][:top])
    return offsets, picked[: offsets[-1]], scores


@step
def _pick(
    tokens: Tokens, words: Words, spans: Spans, document: int, varied: bool, work: tuple[Array, ...], picked: Array
) -> int:
    """Fill as much of `picked` as can be, and return how much. The score of a picked phrase turns negative."""
    keys, compared, scores = work
    count = 0
    while count < len(picked):
        best = _best(scores, spans.offsets[document], spans.offsets[document + 1])
        if best < 0:
            break
        key = key_of(words, tokens.word, spans.first[best], spans.length[best])
        factor = 0.0 if _is_filler(tokens, words, spans.first[best], spans.length[best], spans.times[best]) else 1.0
        for earlier in range(compared[best], count):
            if keys[earlier] == key:
                factor = 0.0
            elif varied and _nested(tokens.word, spans, best, picked[earlier]):
                factor *= _novelty(tokens, spans, best, picked[earlier])
        compared[best] = count
        if factor == 1:
            picked[count], keys[count], factor = best, key, -1.0
            count += 1
        scores[best] *= factor
    return count


@step
def _best(scores: Array, start: int, end: int) -> int:
    """The first of the highest scores, or -1 if none is positive."""
    best, highest = -1, np.float32(0)
    for span in range(start, end):
        score = scores[np.uint64(span)]
        best, highest = span if score > highest else best, max(highest, score)
    return best


@step
def _is_filler(tokens: Tokens, words: Words, first: int, length: int, times: int) -> bool:
    """Whether it has only words that any text may use. Several may still make a term, if it recurs: "type system"."""
    for token in range(first, first + length):
        if tokens.role[token] & CONTENT and not words.listed[tokens.word[token]] & (FILLER | VAGUE):
            return False
    is_amount = first > 0 and tokens.tag[first - 1] == NUMBER  # "5 mln dlrs"
    return length == 1 or times == 1 or is_amount


@step
def _nested(word: Array, spans: Spans, one: int, other: int) -> bool:
    """Whether all the words of the shorter phrase are in the longer."""
    short, long = (one, other) if spans.length[one] <= spans.length[other] else (other, one)
    for token in range(spans.first[short], spans.first[short] + spans.length[short]):
        is_shared = False
        for inside in range(spans.first[long], spans.first[long] + spans.length[long]):
            is_shared |= word[inside] == word[token]
        if not is_shared:
            return False
    return True


@step
def _novelty(tokens: Tokens, spans: Spans, phrase: int, better: int) -> float:
    """The share of its score that a phrase keeps beside a better one that is part of it, or contains it."""
    if spans.times[phrase] == spans.times[better]:  # neither occurs without the other
        return 0.0
    last, other_last = spans.first[phrase] + spans.length[phrase] - 1, spans.first[better] + spans.length[better] - 1
    if tokens.word[last] == tokens.word[other_last] and tokens.tag[last] == NAME == tokens.tag[other_last]:
        return 0.4  # "Curie" and "Marie Curie"
    return 0.5 if spans.length[phrase] == 1 else 1.0 if spans.length[better] == 1 else 0.75
