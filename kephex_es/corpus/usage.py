"""How a collection uses its words, whatever their parts of speech. Profiles are made from this, not keyphrases."""

import math

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens, Words
from kephex_es.analysis.kernels import Array, kernel, step
from kephex_es.analysis.lexicon import FILLER, VAGUE
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.scanner import TELLING
from kephex_es.corpus.counts import BAG, BAG_SIZE, COPIES, DOCUMENTS, OCCURRENCES
from kephex_es.corpus.table import Table


def count_usage(batch: Batch, documents: Array) -> tuple[Array, Table]:
    """Each word's row of `Counts.usage`, and the bags of these `documents`."""
    bags = np.zeros((len(documents), BAG + BAG_SIZE), np.int64)
    bags[:, COPIES] = 1
    merits = np.where(batch.words.listed & (FILLER | VAGUE), 0, 8 * np.clip(70 - batch.words.zipf.astype(int), 5, 40))
    rows = _count(batch.tokens, batch.words, merits, documents, bags)
    return rows, Table.of(batch.fingerprints[documents], bags)


@step
def is_telling(tokens: Tokens, token: int) -> bool:
    return (tokens.place[token] & TELLING) | (tokens.role[token] & CONTENT) != 0


@kernel
def _count(tokens: Tokens, words: Words, merits: Array, documents: Array, bags: Array) -> Array:
    rows = np.zeros((len(words.id), 2), np.int64)
    frequency, present = np.zeros(len(words.id), np.int32), np.empty(len(words.id) + 1, np.int32)
    best = np.empty(BAG_SIZE, np.int64)
    for index in range(len(documents)):
        first, body, end = tokens.bounds[documents[index]]
        distinct = in_title = 0
        for token in range(first, end):
            word, counts = tokens.word[token], is_telling(tokens, token)
            present[distinct] = word
            distinct += counts & (frequency[word] == 0)
            frequency[word] += counts
            if token < body:
                in_title = distinct
        best[:] = 0
        for position in range(distinct):
            word = present[position]
            rows[word, OCCURRENCES] += frequency[word]
            rows[word, DOCUMENTS] += 1
            merit = np.int64(math.sqrt(frequency[word] + (position < in_title)) * merits[word])
            if merit > 0:
                _keep_best(best, merit << 32 | words.id[word])
            frequency[word] = 0
        for place in range(BAG_SIZE):
            bags[index, BAG + place] = best[place] & 0xFFFFFFFF
    return rows


@step
def _keep_best(best: Array, value: int) -> None:
    """Put `value` in its place in `best`, which is in falling order, unless it is too small."""
    place = len(best) - 1
    if value > best[place]:
        while place and value > best[place - 1]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = value
