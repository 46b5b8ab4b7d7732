"""Describing each candidate as a row of `signals.SIGNALS`."""

import math
from typing import NamedTuple

import numpy as np

from kephex_es import languages
from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Forms, Tokens, Words
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, capacity, mix, slot
from kephex_es.corpus import Corpus
from kephex_es.ranking import teket
from kephex_es.ranking.candidates import Candidates
from kephex_es.ranking.pair_features import Bonds, bonds_of, fill_pairs, second_order
from kephex_es.ranking.phrase_features import fill_context, fill_counts, fill_priors, fill_shape
from kephex_es.ranking.priors import Priors
from kephex_es.ranking.signals import PHRASE_SIGNALS, POOLS, SIGNALS, TYPICAL, WORD_SIGNALS, Evidence, gather
from kephex_es.ranking.spans import Spans, key_of
from kephex_es.ranking.word_features import note_company, note_words, pool_words
from kephex_es.settings import Settings

_COUNTS = len(POOLS) * len(WORD_SIGNALS)
_SHAPE, _CONTEXT, _PAIRS, _METHODS, _PRIORS, _DOCUMENT = (
    _COUNTS + PHRASE_SIGNALS.index(name)
    for name in ("one_word", "starts_sentence", "pair_df", "soc_pmi", "prior", "document_length")
)
_TYPICAL = np.array([SIGNALS.index(name) for name in TYPICAL])


class Scene(NamedTuple):
    """All that goes into the rows of a batch's candidates, with room to work in. One thread at a time may use it."""

    tokens: Tokens
    forms: Forms
    words: Words
    sizes: Array
    """The length of each word."""
    evidence: Evidence
    trees: Spans
    found: Candidates
    bonds: Bonds
    soc_pmi: Array
    priors: Array
    """Like `soc_pmi`, for each candidate."""
    head_first: Array
    frequency: Array
    tree_table: Array
    tree_weights: Array


def scene_of(batch: Batch, corpus: Corpus, settings: Settings, found: Candidates, priors: Priors) -> Scene:
    trees = teket.phrases(batch, np.arange(len(batch.words.id), dtype=np.int32), settings)
    room = 16 + 4 * np.diff(trees.offsets).max(initial=0)
    evidence = gather(batch, corpus, priors)
    return Scene(
        batch.tokens,
        batch.forms,
        batch.words,
        np.diff(batch.folded.starts),
        evidence,
        trees,
        found,
        bonds_of(batch, corpus, evidence, found.rows),
        second_order(batch, corpus, evidence, found.rows),
        priors.find(found.rows["key"].copy()),
        heads_first(batch),
        np.zeros(len(batch.words.id), np.int32),
        np.empty(room, np.uint64),
        np.empty(room, np.float32),
    )


def describe(batch: Batch, corpus: Corpus, settings: Settings, found: Candidates, priors: Priors) -> Array:
    """The rows of all candidates."""
    rows = np.empty((len(found.rows), len(SIGNALS)), np.float32)
    _describe(scene_of(batch, corpus, settings, found, priors), rows)
    return rows


def heads_first(batch: Batch) -> Array:
    """For each document, whether its language puts a phrase's main noun first."""
    of_code = {code: languages.load(code).phrases.get("head_first", False) for code in set(batch.languages)}
    return np.array(list(map(of_code.get, batch.languages)), bool)


@kernel
def _describe(scene: Scene, rows: Array) -> None:
    offsets = scene.found.offsets
    for document in range(len(offsets) - 1):
        describe_document(scene, document, rows[offsets[document] : offsets[document + 1]])


@step
def describe_document(scene: Scene, document: int, rows: Array) -> None:
    """Fill in `rows`, one for each of the document's candidates."""
    tokens, forms, words, sizes, evidence, trees, found, bonds, soc_pmi, priors, head_first, frequency = scene[:12]
    first, body, end = tokens.bounds[document]
    offset = found.offsets[document]
    candidates = found.rows[offset : found.offsets[document + 1]]
    table = scene.tree_table[: capacity(trees.offsets[document + 1] - trees.offsets[document])]
    note_words(tokens, first, body, end, frequency, evidence.signals)
    heaviest = _note_trees(tokens, words, trees, document, table, scene.tree_weights)
    commonest = note_company(tokens, candidates, evidence.signals)
    for index in range(len(candidates)):
        row, out = candidates[index], rows[index]
        start, last = row.shown, row.shown + row.length - 1
        head, modifier = (start, last) if head_first[document] else (last, start)
        rarest = pool_words(tokens, start, last, head, modifier, evidence.signals, frequency, out)
        fill_counts(row, first, body, end, commonest, rarest, out[_COUNTS:])
        fill_shape(tokens, forms, sizes, start, last, head, modifier, out[_SHAPE:])
        fill_context(tokens, forms, row.first, min(row.first + row.length, end) - 1, first, end, out[_CONTEXT:])
        fill_pairs(bonds, start, last, row.in_title > 0, out[_PAIRS:])
        weight = scene.tree_weights[slot(table, mix(row.key))]
        out[_METHODS] = soc_pmi[offset + index]
        out[_METHODS + 1], out[_METHODS + 2] = weight > 0, math.sqrt(weight / heaviest)
        fill_priors(
            evidence, priors[offset + index], tokens.word[head], tokens.word[modifier], row.length, out[_PRIORS:]
        )
    _document(rows, end - first, body > first, evidence.documents * evidence.scale)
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
    for place in range(len(table)):
        table[place], weights[place] = 0, 0
    for span in range(trees.offsets[document], trees.offsets[document + 1]):
        key = mix(key_of(words, tokens.word, trees.first[span], trees.length[span]))
        place = slot(table, key)
        table[place], weights[place] = key, max(weights[place], trees.scores[span])
        heaviest = max(heaviest, trees.scores[span])
    return heaviest
