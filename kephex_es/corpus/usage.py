"""How a collection uses its words, whatever their parts of speech. Profiles are made from this, not keyphrases."""

import math

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens, Words
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import FILLER, VAGUE
from kephex_es.analysis.scanner import TELLING
from kephex_es.corpus.boilerplate import sentence_at
from kephex_es.corpus.counts import BAG, BAG_SIZE, COPIES, DOCUMENTS, OCCURRENCES
from kephex_es.corpus.frequencies import list_words
from kephex_es.corpus.shortlist import PADDING, fill
from kephex_es.corpus.table import Table

_SHORTENING = np.uint64(64 - 12)


def count_usage(batch: Batch, documents: Array, has_bag: Array) -> tuple[Array, Table]:
    """Each word's row of `Counts.usage` over these `documents`, and the bags of those that have one."""
    merits = np.where(batch.words.listed & (FILLER | VAGUE), 0, np.clip(70 - batch.words.zipf.astype(int), 5, 40))
    bagged = documents[has_bag[documents]]
    bags = np.zeros((len(bagged), BAG + BAG_SIZE), np.int64)
    bags[:, COPIES] = 1
    rows = _count(batch.tokens, batch.words, merits, np.append(bagged, documents[~has_bag[documents]]), bags)
    return rows, Table.of(batch.fingerprints[bagged], bags)


@kernel
def _count(tokens: Tokens, words: Words, merits: Array, documents: Array, bags: Array) -> Array:
    """The first of the `documents` fill the `bags`."""
    rows, own = np.zeros((len(merits), 2), np.int64), np.zeros(len(merits) + PADDING, np.float32)
    frequency, present = np.zeros(len(merits), np.int32), np.empty(len(merits) + 1, np.int32)
    sentences = np.zeros(len(merits), np.uint64)
    for index in range(len(documents)):
        distinct, in_title = list_words(tokens, documents[index], TELLING, frequency, present)
        for position in range(distinct):
            word = present[position]
            rows[word, OCCURRENCES] += frequency[word]
            rows[word, DOCUMENTS] += 1
            own[position] = math.sqrt(frequency[word] + (position < in_title)) * merits[word]
            frequency[word] = sentences[word] = 0
        if index >= len(bags):
            continue
        _add_sentences(tokens, words.hash, documents[index], sentences)
        chief, weights = np.zeros(BAG_SIZE, np.int32), np.zeros(BAG_SIZE, np.float32)
        fill(chief, weights, present[:distinct], own)
        for place in range(BAG_SIZE):
            if weights[place]:
                word = chief[place]
                bags[index, BAG + place] = np.int64(sentences[word] >> _SHORTENING) << 32 | words.id[word]
    return rows


@step
def _add_sentences(tokens: Tokens, hashes: Array, document: int, sums: Array) -> None:
    """Add to each word's sum the hashes of the sentences in which the document has it."""
    start, limit = tokens.bounds[document, 0], tokens.bounds[document, 2]
    while start < limit:
        end, key, _ = sentence_at(tokens, hashes, start, limit)
        for token in range(start, end):
            sums[tokens.word[token]] += key
        start = end
