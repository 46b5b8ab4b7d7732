"""Counting the documents of one batch."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, emptied, growing_slot, grown, mix, room_for
from kephex_es.analysis.roles import CONTENT, JOINED
from kephex_es.corpus.boilerplate import count_sentences
from kephex_es.corpus.counts import (
    DOCUMENTS,
    ENTROPY,
    ENTROPY_UNIT,
    LENGTH,
    MOST_BAGS,
    OCCURRENCES,
    REPRESENTED,
    SQUARES,
    TITLES,
    Counts,
)
from kephex_es.corpus.definitions import count_definitions
from kephex_es.corpus.frequencies import list_words
from kephex_es.corpus.names import Names
from kephex_es.corpus.table import Table
from kephex_es.corpus.usage import count_usage

MOST_WORDS = 10_000_000
"""A larger collection is represented by a sample of about this size, which bounds the model's size."""
_SPARE = 1.25
"""More bags are made than are used, so that neither chance nor a few deletions leave too few."""


class Size(NamedTuple):
    documents: int
    words: int


def share_of(words: int) -> float:
    """How much of a collection of so many words is counted."""
    return min(1.0, MOST_WORDS / max(1, words))


def additions(held: Counts, batch: Batch, run: Size, live: Array | None = None) -> Counts:
    """What an index's counts gain from the `live` documents of `batch`, in a `run` of this size."""
    lengths, represented = held.members.rows[:, LENGTH], held.members.rows[:, REPRESENTED]
    documents = round((represented / np.maximum(lengths, 1)).sum()) + run.documents
    is_new = held.members.find(batch.fingerprints) < 0
    chosen = np.flatnonzero(is_new if live is None else is_new & live)
    return count(batch, chosen, share_of(int(represented.sum()) + run.words), _SPARE * MOST_BAGS / max(1, documents))


def removals(held: Counts, batch: Batch) -> Counts:
    """The negative counts that take the documents of `batch` out of `held`, if they are in it."""
    rows, documents = np.unique(held.members.find(batch.fingerprints), return_index=True)
    counted = count(batch, documents[rows >= 0], bag_share=0.0)
    members, bags = (table.among(batch.fingerprints) for table in (held.members, held.bags))
    return -replace(counted, members=members, bags=bags)


def count(batch: Batch, documents: Array | None = None, share: float = 1.0, bag_share: float | None = None) -> Counts:
    """The counts of this `share` of some `documents` of `batch` (default: all). Their fingerprints choose it.

    Given a `bag_share`, usage is counted too, and those of the documents that fall in that share get bags.
    """
    if documents is None:
        documents = np.arange(len(batch))
    lots = batch.fingerprints / 2.0**64
    documents = documents[lots[documents] <= share]
    members = np.ones((len(documents), 3), np.int64)
    members[:, LENGTH], members[:, REPRESENTED] = batch.lengths[documents], batch.lengths[documents] / share
    rows = _count_words(batch.tokens, len(batch.words.id), documents)
    usage, bags = count_usage(batch, documents[:0] if bag_share is None else documents, lots <= (bag_share or 0))
    seen = np.flatnonzero(rows[:, OCCURRENCES] | usage[:, OCCURRENCES])
    ids = batch.words.id[seen].astype(np.uint64)
    return Counts(
        Table.of(ids, rows[seen]),
        Table.of(*_count_pairs(batch.tokens, batch.words.id, documents)),
        Table.of(*count_sentences(batch.tokens, batch.words.hash, documents)),
        Table.of(batch.fingerprints[documents], members),
        Table.of(ids, usage[seen]),
        bags,
        Names.union([Names(ids, batch.folded.take(seen))]),
        count_definitions(batch, documents),
    )


@kernel
def _count_words(tokens: Tokens, words: int, documents: Array) -> Array:
    """Each word's row of the vocabulary."""
    rows = np.zeros((words, 5), np.int64)
    frequency, present = np.zeros(words, np.int32), np.empty(words + 1, np.int32)
    for document in documents:
        distinct, in_title = list_words(tokens, document, 0, frequency, present)
        for position in range(distinct):
            word = present[position]
            times = np.int64(frequency[word])
            rows[word, OCCURRENCES] += times
            rows[word, DOCUMENTS] += 1
            rows[word, TITLES] += position < in_title
            rows[word, SQUARES] += times * times
            rows[word, ENTROPY] += int(times * math.log(times) * ENTROPY_UNIT) if times > 1 else 0
            frequency[word] = 0
    return rows


@step
def pair_key(first: int, second: int) -> np.uint64:
    return np.uint64(first) << np.uint64(32) | np.uint64(second)


@step
def ends_pair(tokens: Tokens, token: int) -> bool:
    role, before = tokens.role[np.uint64(token)], tokens.role[np.uint64(token - 1)]
    return (role & JOINED != 0) & (role & CONTENT != 0) & (before & CONTENT != 0)


@kernel
def _count_pairs(tokens: Tokens, ids: Array, documents: Array) -> tuple[Array, Array]:
    most = 0
    for token in range(len(tokens.role)):
        most += tokens.role[token] >= JOINED
    table, numbers = np.empty(room_for(most + 1), np.uint64), np.empty(room_for(most + 1), np.int32)
    keys, rows, latest = np.empty(most, np.uint64), np.empty((most, 3), np.int64), np.empty(most, np.int32)
    distinct, size = 0, emptied(table, most)
    for document in documents:
        first, body, end = tokens.bounds[document]
        for token in range(first + 1, end):
            if ends_pair(tokens, token):
                key = pair_key(ids[tokens.word[token - 1]], ids[tokens.word[token]])
                size = grown(table, numbers, size, distinct + 1)
                place = growing_slot(table, size, mix(key))
                if table[place] == 0:
                    table[place], numbers[place], keys[distinct] = mix(key), distinct, key
                    rows[distinct, OCCURRENCES] = rows[distinct, DOCUMENTS] = rows[distinct, TITLES] = 0
                    latest[distinct] = -1
                    distinct += 1
                pair = numbers[place]
                rows[pair, OCCURRENCES] += 1
                rows[pair, DOCUMENTS] += latest[pair] != document
                rows[pair, TITLES] += (latest[pair] != document) & (token < body)
                latest[pair] = document
    return keys[:distinct], rows[:distinct]
