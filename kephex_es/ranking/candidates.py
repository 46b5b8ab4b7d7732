"""Listing the phrases that each document could be given, with how and where they occur."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis.batch import Tokens, Words
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, ahead, emptied, grown, mix, prefetch_slot, room_for, slot
from kephex_es.analysis.lanes import prefetch
from kephex_es.analysis.roles import BINDING, CONTENT, FIRST, JOINED, LAST, LINKING, MIDDLE
from kephex_es.analysis.scanner import HEADING, OBLIQUE, SENTENCE
from kephex_es.analysis.tagger import ADJECTIVE, DETERMINER, GERUND, PARTICIPLE
from kephex_es.ranking.spans import Spans

LONGEST = 5
ALL = 1 << 30
OPENING = 250
"""The tokens at the start of a document that are taken to be its summary."""
_CACHED_SLOTS = 1 << 16
"""Only a book needs a larger table, which no longer fits in the processor's cache."""

CANDIDATE = np.dtype(
    [("key", "u8"), ("form", "u8")]
    + [
        (name, "i4")
        for name in (
            *("first", "last", "shown", "length", "links", "votes"),
            *(
                "times",
                "whole",
                "opens",
                "closes",
                "in_title",
                "in_opening",
                "in_heading",
                "determined",
                "governs",
                "merit",
            ),
        )
    ]
)
"""A phrase's first and last occurrence, and the one in its commonest form; its tokens, and the links among them; and
how often it occurs: in all; as a whole noun group; at the start of one; at the end; in the title; in the
opening; in headings; after a determiner; before a link."""


class Candidates(NamedTuple):
    """Document `d` owns `rows[offsets[d]:offsets[d + 1]]`, in the order in which they first occur."""

    offsets: Array
    rows: Array

    def scored(self, scores: Array) -> Spans:
        rows = self.rows
        return Spans(
            self.offsets, rows["shown"].copy(), rows["length"].copy(), rows["times"].copy(), scores.astype(np.float32)
        )


def find(tokens: Tokens, words: Words, most: int | Array) -> Candidates:
    """Every span of up to `LONGEST` words that its tokens' roles allow: the `most` likeliest in each document."""
    sizes = LONGEST * (tokens.bounds[:, 2] - tokens.bounds[:, 0])
    limits = np.minimum(sizes, most)
    rows, work = np.empty(limits.sum(), CANDIDATE), np.empty(sizes.max(initial=0) + 1, CANDIDATE)
    offsets = _find(tokens, words, limits, rows, work)
    return Candidates(offsets, rows[: offsets[-1]])


@kernel
def _find(tokens: Tokens, words: Words, limits: Array, rows: Array, work: Array) -> Array:
    offsets = np.zeros(len(tokens.bounds) + 1, np.int64)
    table = np.empty(room_for(len(work) + LONGEST), np.uint64)
    numbers = np.empty(len(table), np.int32)
    openers, histogram = np.empty(len(work), np.int32), np.empty(256, np.int64)
    for document in range(len(tokens.bounds)):
        first, body, end = tokens.bounds[document]
        count = spans = 0
        for token in range(first, end):
            prefetch(words.hash, tokens.word[token])
            prefetch(words.factor, tokens.word[token])
            openers[count] = token
            count += tokens.role[token] & FIRST
            spans += (tokens.role[token] & FIRST) + (LONGEST - 1) * (tokens.role[token] >= JOINED)
        size = emptied(table, 2 * spans // 3)
        found = _add_spans(tokens, words, openers[:count], (first, body, end), table, numbers, size, work)
        offsets[document + 1] = _keep_likeliest(work[:found], limits[document], histogram, rows, offsets[document])
    return offsets


@step
def _add_spans(
    tokens: Tokens,
    words: Words,
    openers: Array,
    bounds: tuple[int, int, int],
    table: Array,
    numbers: Array,
    size: int,
    work: Array,
) -> int:
    found = 0
    for index in range(len(openers)):
        size = grown(table, numbers, size, found + LONGEST)
        keys, values = table[size : 2 * size], numbers[size:]
        if size > _CACHED_SLOTS:
            soon, key = ahead(openers, index), np.uint64(0)
            for token in range(soon, min(soon + LONGEST, bounds[2])):
                if token > soon and not tokens.role[token] & JOINED:
                    break
                key = key * words.factor[tokens.word[token]] + words.hash[tokens.word[token]]
                prefetch_slot(keys, values, mix(key))
        found = _add_spans_from(tokens, words, openers[index], bounds, keys, values, work, found)
    return found


@step
def _add_spans_from(
    tokens: Tokens,
    words: Words,
    start: int,
    bounds: tuple[int, int, int],
    table: Array,
    numbers: Array,
    work: Array,
    found: int,
) -> int:
    first, body, end = bounds
    role = tokens.role
    opens = not (role[start] & JOINED and (role[start - 1] & CONTENT or role[start - 1] & BINDING == BINDING))
    key = form = np.uint64(0)
    links, has_noun = 0, False
    for token in range(start, min(start + LONGEST, end)):
        word, tag = tokens.word[token], tokens.tag[token]
        key = key * words.factor[word] + words.hash[word]
        form = form * np.uint64(0x9E3779B1) + np.uint64(tokens.spelling[token])
        links += role[token] & BINDING == LINKING
        has_noun |= tag != ADJECTIVE and tag != PARTICIPLE and role[token] & CONTENT != 0
        following = role[token + 1] if token + 1 < end and role[token + 1] & JOINED else 0
        if role[token] & LAST and has_noun:
            place = slot(table, mix(key))
            if table[place] == 0:
                table[place], numbers[place] = mix(key), found
                _begin(work[found], key, start, token + 1 - start, links)
                found += 1
            row = work[numbers[place]]
            closes = not following & LAST or (
                tokens.tag[token + 1] == GERUND and not role[min(token + 2, end - 1)] & LAST
            )
            closes &= following & BINDING != BINDING
            row.last = start
            row.times += 1
            row.whole += opens & closes
            row.opens += opens
            row.closes += closes
            row.in_title += start < body
            row.in_opening += start < first + OPENING
            row.in_heading += tokens.place[start] & HEADING != 0
            row.determined += start > first and tokens.tag[start - 1] == DETERMINER
            row.governs += following & BINDING == LINKING
            weight = 1 if tokens.place[start] & OBLIQUE else 10 if tokens.place[start] & (HEADING | SENTENCE) else 30
            _vote(row, form, start, token + 1 - start, weight)
        if not following or not (token == start or role[token] & (MIDDLE | LINKING)):
            break
        if following & BINDING == LINKING and links and not role[token] & LINKING:
            break
    return found


@step
def _begin(row: Array, key: np.uint64, start: int, length: int, links: int) -> None:
    row["key"], row["form"], row["first"], row["length"], row["links"] = key, 0, start, length, links
    row["votes"] = row["times"] = row["whole"] = row["opens"] = row["closes"] = row["in_title"] = 0
    row["in_opening"] = row["in_heading"] = row["determined"] = row["governs"] = 0


@step
def _vote(row: Array, form: np.uint64, start: int, length: int, weight: int) -> None:
    """A running majority vote on the phrase's form, in which capitals that may mean nothing count for less."""
    if row["form"] == form:
        row["votes"] += weight
    elif row["votes"] >= weight:
        row["votes"] -= weight
    else:
        row["form"], row["votes"], row["shown"], row["length"] = form, weight - row["votes"], start, length


@step
def _keep_likeliest(found: Array, most: int, histogram: Array, rows: Array, filled: int) -> int:
    """Copy the best of `found` to `rows`, by a rough merit; among equals the earliest stay."""
    histogram[:] = 0
    for index in range(len(found)):
        row = found[index]
        merit = 2 * row.times + 2 * row.whole + 8 * row.in_title + 4 * row.in_opening + 2 * row.in_heading
        row.merit = min(merit * (1 if row.length == 1 or row.links else 2), len(histogram) - 1)
        histogram[row.merit] += 1
    lowest, room = len(histogram) - 1, most
    while lowest and histogram[lowest] < room:
        room -= histogram[lowest]
        lowest -= 1
    limit = filled + most
    for index in range(len(found)):
        merit = found[index].merit
        if filled < limit and (merit > lowest or (merit == lowest and room > 0)):
            rows[filled] = found[index]
            filled += 1
            room -= merit == lowest
    return filled
