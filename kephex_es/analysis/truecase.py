"""Removing the capitals that a word owes only to its place in a heading or at the start of a sentence."""

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import STOP, USUALLY_CAPITAL, USUALLY_LOWER
from kephex_es.analysis.scanner import HEADING, SENTENCE
from kephex_es.analysis.spellings import CAPITAL, DIGIT, INNER_CAPITAL, LETTER, SINGLE, TERMINAL, UPPER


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
    seen, alone = np.zeros(len(shape), np.int32), np.zeros(len(shape), np.int32)
    doubtful = np.empty(len(spelling), np.int32)
    for document in range(len(bounds)):
        first, end = bounds[document, 0], bounds[document, 2]
        _mark_headings(places, spelling, shape, listed, case, first, end)
        count = 0
        for token in range(first, end):
            own = spelling[token]
            seen[own] += not places[token] & (SENTENCE | HEADING)
            if shape[own] & CAPITAL:
                before, after = _around(places, spelling, token, end)
                if not places[token] & (SENTENCE | HEADING):
                    alone[own] += not (shape[before] | shape[after]) & CAPITAL
                elif _may_owe_capitals(places[token], shape[own], listed[own], shape[before], shape[after]):
                    doubtful[count] = token
                    count += 1
        for token in doubtful[:count]:
            own = spelling[token]
            before, after = _around(places, spelling, token, end)
            # An ordinary word's capital elsewhere counts only if it stood alone there, or if this is a longer name too.
            in_name = _is_name(before, shape, lower, seen) or _is_name(after, shape, lower, seen)
            evidence = seen if in_name or case[own] != USUALLY_LOWER else alone
            spelling[token] = _usual(own, lower[own], capital[own], evidence, seen[lower[own]], shape[own], case[own])
        for token in range(first, end):
            seen[spelling[token]] = alone[spelling[token]] = 0


@step
def _around(places: Array, spelling: Array, token: int, end: int) -> tuple[int, int]:
    """The spellings before and after `token` in its sentence; the empty one where there is none."""
    before = 0 if places[token] & SENTENCE else spelling[token - 1]
    return before, spelling[token + 1] if token + 1 < end and not places[token + 1] & SENTENCE else 0


@step
def _is_name(own: int, shape: Array, lower: Array, seen: Array) -> bool:
    return bool(shape[own] & CAPITAL) and seen[own] > seen[lower[own]]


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
        own = spelling[token] if token < end else 0
        if token == end or not shape[own] & UPPER:
            if 2 * shouted > token - run and shouted > 1:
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
def _may_owe_capitals(place: int, shape: int, listed: int, before: int, after: int) -> bool:
    """For a word with a capital at the start of a sentence or in a heading, given its neighbours' shapes."""
    if shape & (DIGIT | SINGLE):
        return bool(listed & STOP)
    if not place & HEADING:  # "New York is" keeps its capital
        opens_name = after & CAPITAL and not after & INNER_CAPITAL and not listed & STOP
        return not shape & INNER_CAPITAL and not opens_name
    if shape & UPPER:  # an acronym, unless the words next to it are in capitals too
        return bool((before | after) & (UPPER | SINGLE) or not (before | after) & LETTER)
    return not shape & INNER_CAPITAL


@step
def _usual(own: int, lower: int, capital: int, seen: Array, seen_lower: int, shape: int, case: int) -> int:
    if seen[own] > seen_lower and seen[own] >= seen[capital]:
        return own
    if seen[capital] > seen_lower:
        return capital
    if seen_lower or case == USUALLY_LOWER:
        return lower
    return capital if case == USUALLY_CAPITAL and shape & UPPER else own
