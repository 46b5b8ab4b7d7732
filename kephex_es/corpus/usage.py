"""How a collection uses its words, whatever their parts of speech. Profiles are made from this, not keyphrases."""

import math

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.kernels import Array, kernel
from kephex_es.analysis.lexicon import FILLER, VAGUE
from kephex_es.analysis.scanner import TELLING
from kephex_es.corpus.counts import BAG, BAG_SIZE, DOCUMENTS, OCCURRENCES
from kephex_es.corpus.frequencies import list_words
from kephex_es.corpus.shortlist import Shortlists, fill
from kephex_es.corpus.table import Table


def count_usage(batch: Batch, documents: Array) -> tuple[Array, Table]:
    """Each word's row of `Counts.usage`, and the bags of these `documents`."""
    merits = np.where(batch.words.listed & (FILLER | VAGUE), 0, np.clip(70 - batch.words.zipf.astype(int), 5, 40))
    chief = Shortlists.empty(len(documents), BAG_SIZE)
    rows = _count(batch.tokens, merits, documents, *chief)
    bags = np.ones((len(documents), BAG + BAG_SIZE), np.int64)
    bags[:, BAG:] = batch.words.id[chief.items] * (chief.weights > 0)
    return rows, Table.of(batch.fingerprints[documents], bags)


@kernel
def _count(tokens: Tokens, merits: Array, documents: Array, items: Array, weights: Array) -> Array:
    rows, own = np.zeros((len(merits), 2), np.int64), np.empty(len(merits), np.float32)
    frequency, present = np.zeros(len(merits), np.int32), np.empty(len(merits) + 1, np.int32)
    for index in range(len(documents)):
        distinct, in_title = list_words(tokens, documents[index], TELLING, frequency, present)
        for position in range(distinct):
            word = present[position]
            rows[word, OCCURRENCES] += frequency[word]
            rows[word, DOCUMENTS] += 1
            own[position] = math.sqrt(frequency[word] + (position < in_title)) * merits[word]
            frequency[word] = 0
        fill(items[index], weights[index], present[:distinct], own)
    return rows
