"""Cutting text into words and punctuation."""

from typing import Any

import numpy as np

from kephex_es.analysis.characters import APOSTROPHE, DIGIT, HYPHEN, LOWER, MARK, NEWLINE, SPACE, UPPER
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, mix, slot
from kephex_es.analysis.nonprose import code_end, markup_end
from kephex_es.analysis.strings import extend

GLUED, LINE, BREAK, SENTENCE, HEADING, NONPROSE, OBLIQUE, TELLING = (1 << bit for bit in range(8))
"""A token's place: no space before it; first on a line; no phrase continues into it; first in a sentence; in text whose
capitals mean nothing; not prose; in a grammatical case that reads oddly out of its sentence; a word of any kind but a
stop word."""

LONGEST_WORD = 60


@kernel
def scan(text: Array, kinds: Array, segments: Array, attached: Array) -> tuple[Array, Array, Array, Array]:
    """Each token's start, end and place, and each segment's first token.

    Segment `i` runs from `segments[i]` to the null character before `segments[i + 1]`. `attached` is the table of words
    that keep their full stop or apostrophe. Tokens that are not prose are empty.
    """
    starts, ends = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    places = np.empty(len(text), np.uint8)
    firsts = np.zeros(len(segments), np.int64)
    for index in range(len(segments) - 1):
        start, limit = segments[index], segments[index + 1] - 1
        firsts[index + 1] = _scan_segment(text, kinds, start, limit, attached, starts, ends, places, firsts[index])
    count = firsts[-1]
    return starts[:count], ends[:count], places[:count], firsts


@step
def _scan_segment(
    text: Array,
    kinds: Array,
    at: int,
    limit: int,
    attached: Array,
    starts: Array,
    ends: Array,
    places: Array,
    count: int,
) -> int:
    place = LINE | BREAK | SENTENCE
    checked = at  # code has been looked for up to here
    while at < limit:
        kind = kinds[text[np.uint64(at)]]
        if kind <= NEWLINE:
            place = _after_space(text, kind, at, place)
            at += 1
            continue
        end = at
        while kinds[text[np.uint64(end)]] >= MARK:
            end += 1
        if text[np.uint64(end)] == ord(" ") and end - at <= LONGEST_WORD:
            starts[count], ends[count], places[count] = at, end, place
            at, place = end + 1, 0
        else:
            end = markup_end(text, kinds, at, limit)
            if end == at and (not place & GLUED or at == checked or text[at - 1] == ord("]")) and at >= checked:
                end = code_end(text, kinds, at)
            if end > at:
                place, checked = place | NONPROSE, end
            else:
                end = _token_end(text, kinds, at, attached)
                place |= NONPROSE if end - at > LONGEST_WORD else 0
            starts[count], ends[count], places[count] = at, at if place & NONPROSE else end, place
            at, place = end, GLUED
        count += 1
    return count


@step
def _after_space(text: Array, kind: int, at: int, place: int) -> int:
    place &= ~GLUED
    if kind == SPACE:
        return place | BREAK if text[at] == ord("\t") and not place & LINE else place
    if text[at] == ord("\n") and text[at - 1] == ord("\r"):
        return place
    return place | BREAK | SENTENCE if place & LINE else place | LINE


@step
def _token_end(text: Array, kinds: Array, start: int, attached: Array) -> int:
    end = start + 1
    if _is_possessive(text, kinds, start) and kinds[text[start - 1]] > NEWLINE:
        return start + 2
    is_dot_name = text[start] == ord(".") and text[end] == ord("N") and kinds[text[start - 1]] < DIGIT
    if kinds[text[start]] < MARK and not (
        is_dot_name and text[end + 1] | 32 == ord("e") and text[end + 2] | 32 == ord("t")
    ):
        while text[end] == text[start] and text[end] != ord("$"):
            end += 1
        return end
    while True:
        while kinds[text[end]] >= MARK:
            end += 1
        if (text[end] == ord(".") or kinds[text[end]] == APOSTROPHE) and _is_listed(text, start, end, attached):
            return end + 1
        following = _continuation(text, kinds, end)
        if following == end:
            return _suffix_end(text, kinds, start, end)
        end = following


@step
def _is_possessive(text: Array, kinds: Array, at: int) -> bool:
    return kinds[text[at]] == APOSTROPHE and text[at + 1] | 32 == ord("s") and kinds[text[at + 2]] < MARK


@step
def _is_listed(text: Array, start: int, end: int, attached: Array) -> bool:
    """Whether the word is in `attached`, with the full stop or apostrophe at `end`."""
    if end - start > 10:
        return False
    key: Any = extend(np.uint64(0), text[start] | 32)
    for at in range(start + 1, end):
        key = extend(key, text[at] | 32)
    key = mix(extend(extend(key, ord(".") if text[end] == ord(".") else ord("'")), 32))
    return attached[slot(attached, key)] == key


@step
def _continuation(text: Array, kinds: Array, at: int) -> int:
    """Where the word goes on after the character at `at`; `at` if it ends there."""
    point, before, after = text[at], kinds[text[at - 1]], kinds[text[at + 1]]
    if kinds[point] == HYPHEN or text[at - 1] == 0xAD:
        resumed = at + (kinds[point] == HYPHEN)
        lines = 0
        while kinds[text[resumed]] <= NEWLINE and text[resumed] != 0 and resumed < at + 12:
            lines += text[resumed] == ord("\n")
            resumed += 1
        if lines == 1 and before != DIGIT and kinds[text[resumed]] == LOWER:
            return resumed
    if after < DIGIT:
        return at
    if kinds[point] == APOSTROPHE:
        joins = not _is_possessive(text, kinds, at)
    elif point == ord("."):  # "Node.js", "3.5" and "U.S", but not "bridge.Traffic" or "shown.12"
        next_sentence = after == UPPER and kinds[text[at + 2]] == LOWER and text[at + 1] != ord("N")
        joins = not (next_sentence or (before == LOWER and after != LOWER and kinds[text[at - 3]] == LOWER))
    elif point == ord("&") or point == ord("/"):
        joins = before == UPPER and after == UPPER and kinds[text[at + 2]] != LOWER
    elif point == ord(","):
        joins = before == DIGIT and after == DIGIT
    else:
        joins = kinds[point] == HYPHEN
    return at + 1 if joins else at


@step
def _suffix_end(text: Array, kinds: Array, start: int, end: int) -> int:
    """The end of a word with the symbols that belong to it: "C++", "C#", "U.S.", the initial in "Anne B. Clark"."""
    if kinds[text[end - 1]] < LOWER:
        return end
    if text[end] == ord("+") and text[end + 1] == ord("+"):
        end += 2
        while kinds[text[end]] == DIGIT:
            end += 1
    elif (text[end] == ord("#") and end - start == 1) or (end - start > 2 and text[end] == ord(".") == text[end - 2]):
        end += 1
    elif text[end] == ord(".") and end - start == 1 and kinds[text[start]] == UPPER == kinds[text[end + 2]]:
        previous = start - 1
        while previous > start - LONGEST_WORD and kinds[text[previous - 1]] > NEWLINE:
            previous -= 1
        end += kinds[text[previous]] == UPPER or text[end + 3] == ord(".")
    return end
