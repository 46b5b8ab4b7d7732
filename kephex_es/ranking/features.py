"""Describing each candidate as a row of `signals.SIGNALS`."""

import math
from collections.abc import Iterator

import numpy as np

from kephex_es import languages
from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Forms, Tokens, Words
from kephex_es.analysis.kernels import Array, capacity, kernel, mix, slot, step
from kephex_es.corpus import Corpus
from kephex_es.corpus.similarity import unseen, within
from kephex_es.ranking import teket
from kephex_es.ranking.candidates import Candidates
from kephex_es.ranking.phrase_features import fill_context, fill_counts, fill_pairs, fill_priors, fill_shape
from kephex_es.ranking.priors import Priors
from kephex_es.ranking.signals import PHRASE_SIGNALS, POOLS, SIGNALS, TYPICAL, WORD_SIGNALS, Evidence, gather
from kephex_es.ranking.spans import Spans, key_of
from kephex_es.ranking.word_features import note_company, note_words, pool_words
from kephex_es.settings import Settings

_CANDIDATES_AT_A_TIME = 2000
_COUNTS = len(POOLS) * len(WORD_SIGNALS)
_SHAPE, _CONTEXT, _PAIRS, _METHODS, _PRIORS, _DOCUMENT = (
    _COUNTS + PHRASE_SIGNALS.index(name)
    for name in ("one_word", "starts_sentence", "pair_df", "soc_pmi", "prior", "document_length")
)
_TYPICAL = np.array([SIGNALS.index(name) for name in TYPICAL])


def describe(batch: Batch, corpus: Corpus, settings: Settings, found: Candidates, priors: Priors) -> Iterator[Array]:
    """The rows of all candidates, in blocks small enough to stay in the processor's cache."""
    evidence = gather(batch, corpus, priors)
    trees = teket.phrases(batch, np.arange(len(batch.words.id), dtype=np.int32), settings)
    head_first = heads_first(batch)
    sizes = np.diff(batch.folded.starts)
    cuts = np.unique(np.searchsorted(found.offsets, range(0, found.offsets[-1], _CANDIDATES_AT_A_TIME))).tolist()
    for first, end in zip(cuts, [*cuts[1:], len(batch)], strict=False):
        block = np.empty((found.offsets[end] - found.offsets[first], len(SIGNALS)), np.float32)
        _describe(batch.tokens, batch.forms, batch.words, sizes, evidence, trees, found, head_first, first, end, block)
        yield block


def heads_first(batch: Batch) -> Array:
    """For each document, whether its language puts a phrase's main noun first."""
    return np.array([languages.load(code).phrases.get("head_first", False) for code in batch.languages])


@kernel
def _describe(
    tokens: Tokens,
    forms: Forms,
    words: Words,
    sizes: Array,
    evidence: Evidence,
    trees: Spans,
    found: Candidates,
    head_first: Array,
    first_document: int,
    end_document: int,
    block: Array,
) -> None:
    frequency, seen = np.zeros(len(words.id), np.int32), unseen(evidence.similarity)
    for document in range(first_document, end_document):
        first, body, end = tokens.bounds[document]
        note_words(tokens, first, body, end, frequency, evidence.signals)
        table = np.zeros(capacity(trees.offsets[document + 1] - trees.offsets[document]), np.uint64)
        weights = np.zeros(len(table), np.float32)
        heaviest = _note_trees(tokens, words, trees, document, table, weights)
        commonest = note_company(
            tokens, found.rows[found.offsets[document] : found.offsets[document + 1]], evidence.signals
        )
        for index in range(found.offsets[document], found.offsets[document + 1]):
            row, out = found.rows[index], block[index - found.offsets[first_document]]
            start, last = row.shown, row.shown + row.length - 1
            head, modifier = (start, last) if head_first[document] else (last, start)
            rarest = pool_words(tokens, start, last, head, modifier, evidence.signals, frequency, out)
            fill_counts(row, first, body, end, commonest, rarest, out[_COUNTS:])
            fill_shape(tokens, forms, sizes, start, last, head, modifier, out[_SHAPE:])
            fill_context(tokens, forms, row.first, min(row.first + row.length, end) - 1, first, end, out[_CONTEXT:])
            fill_pairs(tokens, words.id, evidence, start, last, end, row.in_title > 0, out[_PAIRS:])
            weight = weights[slot(table, mix(row.key))]
            is_triple = row.length == 3 and row.whole > 0 and not row.links  # for all phrases it would double the time
            out[_METHODS] = (
                within(evidence.similarity, evidence.nodes, tokens.word, start, 3, seen) ** 0.25 if is_triple else 0
            )
            out[_METHODS + 1], out[_METHODS + 2] = weight > 0, math.sqrt(weight / heaviest)
            fill_priors(evidence, row.key, tokens.word[head], tokens.word[modifier], row.length, out[_PRIORS:])
        own = block[
            found.offsets[document] - found.offsets[first_document] : found.offsets[document + 1]
            - found.offsets[first_document]
        ]
        _document(own, end - first, body > first, evidence.documents * evidence.scale)
        for token in range(first, end):
            frequency[tokens.word[token]] = 0


@step
def _document(rows: Array, length: int, has_title: bool, collection_size: float) -> None:
    """The signals that all of a document's candidates share."""
    if len(rows):
        shared = rows[0, _DOCUMENT:]
        shared[0], shared[1], shared[2] = math.log(min(length, 12_000)), has_title, math.log(collection_size)
        for place in range(len(_TYPICAL)):
            total = 0.0
            for row in range(len(rows)):
                total += rows[row, _TYPICAL[place]]
            shared[3 + place] = total / len(rows)
        for row in range(1, len(rows)):
            for signal in range(len(shared)):
                rows[row, _DOCUMENT + signal] = shared[signal]


@step
def _note_trees(tokens: Tokens, words: Words, trees: Spans, document: int, table: Array, weights: Array) -> float:
    """Fill a table of the document's TeKET weights, and return the highest."""
    heaviest = 1.0
    for span in range(trees.offsets[document], trees.offsets[document + 1]):
        key = mix(key_of(words, tokens.word, trees.first[span], trees.length[span]))
        place = slot(table, key)
        table[place], weights[place] = key, max(weights[place], trees.scores[span])
        heaviest = max(heaviest, trees.scores[span])
    return heaviest
