"""Removing the capitals that a word owes only to its place in a heading or at the start of a sentence."""

import numpy as np

from kephex_es.analysis.kernels import Array, kernel, step
from kephex_es.analysis.lexicon import STOP, USUALLY_CAPITAL, USUALLY_LOWER
from kephex_es.analysis.scanner import HEADING, SENTENCE
from kephex_es.analysis.spellings import CAPITAL, DIGIT, INNER_CAPITAL, LETTER, SINGLE, TERMINAL, UPPER

_SHOUTED_RUN = 3


@kernel
def truecase(
    bounds: Array,
    places: Array,
    spelling: Array,
    shape: Array,
    listed: Array,
    case: Array,
    lower: Array,
    capital: Array,
) -> None:
    """Respell such words as the rest of their document writes them, or else as the language usually does."""
    seen = np.zeros(len(shape), np.int32)
    for document in range(len(bounds)):
        first, end = bounds[document, 0], bounds[document, 2]
        _mark_headings(places, spelling, shape, listed, case, first, end)
        for token in range(first, end):
            seen[spelling[token]] += not places[token] & (SENTENCE | HEADING)
        own = 0
        for token in range(first, end):
            before, own = shape[own], spelling[token]
            if places[token] & (SENTENCE | HEADING) and _may_owe_capitals(
                places, spelling, shape, listed, token, end, before
            ):
                spelling[token] = _usual(own, lower[own], capital[own], seen, shape[own], case[own])
        for token in range(first, end):
            seen[spelling[token]] = 0


@step
def _mark_headings(
    places: Array, spelling: Array, shape: Array, listed: Array, case: Array, first: int, end: int
) -> None:
    """Mark the sentences in title case or in capitals, and the runs of ordinary words in capitals."""
    start = run = first
    small = capitals = ordinary = shouted = 0
    for token in range(first, end + 1):
        if token == end or places[token] & SENTENCE:
            is_prose = token > start and shape[spelling[token - 1]] & TERMINAL and not shape[spelling[start]] & UPPER
            if ordinary and 4 * small < capitals and not (is_prose and capitals < 4):
                for inside in range(start, token):
                    places[inside] |= HEADING
            start, small, capitals, ordinary = token, 0, 0, 0
        own = spelling[min(token, end - 1)]
        if token == end or not shape[own] & UPPER:
            if token - run >= _SHOUTED_RUN and 2 * shouted > token - run:
                for inside in range(run, token):
                    places[inside] |= HEADING
            run, shouted = token + 1, 0
        else:
            shouted += case[own] == USUALLY_LOWER
        if shape[own] & CAPITAL:
            capitals += 1
            ordinary += case[own] == USUALLY_LOWER
        else:
            small += shape[own] & LETTER and not listed[own] & STOP


@step
def _may_owe_capitals(
    places: Array, spelling: Array, shape: Array, listed: Array, token: int, end: int, before: int
) -> bool:
    own = shape[spelling[token]]
    if not own & CAPITAL or own & DIGIT:
        return False
    following = shape[spelling[token + 1]] if token + 1 < end and not places[token + 1] & SENTENCE else 0
    if own & SINGLE:
        return bool(listed[spelling[token]] & STOP)
    if not places[token] & HEADING:  # "New York is" keeps its capital
        opens_name = following & CAPITAL and not following & INNER_CAPITAL and not listed[spelling[token]] & STOP
        return not own & INNER_CAPITAL and not opens_name
    if own & UPPER:  # an acronym, unless the words next to it are in capitals too
        before = before if not places[token] & SENTENCE else 0
        return bool((before | following) & UPPER or not (before | following) & LETTER or (before | following) & SINGLE)
    return not own & INNER_CAPITAL


@step
def _usual(own: int, lower: int, capital: int, seen: Array, shape: int, case: int) -> int:
    if seen[own] > seen[lower] and seen[own] >= seen[capital]:
        return own
    if seen[capital] > seen[lower]:
        return capital
    if seen[lower] or case == USUALLY_LOWER:
        return lower
    return capital if case == USUALLY_CAPITAL and shape & UPPER else own
