"""Describing each candidate as a row of `signals.SIGNALS`."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from kephex_es import languages
from kephex_es.analysis import Batch
from kephex_es.analysis import tagger as tags
from kephex_es.analysis.batch import Forms, Tokens, Words
from kephex_es.analysis.kernels import Array, capacity, kernel, mix, slot, step
from kephex_es.analysis.roles import BINDING, CONTENT, JOINED, LINKING
from kephex_es.analysis.scanner import SENTENCE
from kephex_es.analysis.spellings import CAPITAL, DIGIT, INNER_CAPITAL
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import DOCUMENTS, OCCURRENCES, TITLES
from kephex_es.corpus.model import pair_row
from kephex_es.corpus.similarity import within
from kephex_es.corpus.tally import pair_key
from kephex_es.ranking import teket
from kephex_es.ranking.candidates import OPENING, Candidates
from kephex_es.ranking.priors import Priors
from kephex_es.ranking.signals import PHRASE_SIGNALS, POOLS, SIGNALS, TYPICAL, WORD_SIGNALS, Evidence, gather
from kephex_es.ranking.spans import Spans, key_of
from kephex_es.settings import Settings

_CANDIDATES_AT_A_TIME = 2000
_WIDTH = len(WORD_SIGNALS)
_COUNTS = len(POOLS) * _WIDTH
_SHAPE, _CONTEXT, _PAIRS, _METHODS, _PRIORS, _DOCUMENT = (
    _COUNTS + PHRASE_SIGNALS.index(name)
    for name in ("one_word", "starts_sentence", "pair_df", "soc_pmi", "prior", "document_length")
)
_TYPICAL = np.array([SIGNALS.index(name) for name in TYPICAL])
_LOGS = np.log1p(np.arange(4096, dtype=np.float32))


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
    frequency = np.zeros(len(words.id), np.int32)
    for document in range(first_document, end_document):
        first, body, end = tokens.bounds[document]
        _note_words(tokens, first, body, end, frequency, evidence.signals)
        table = np.zeros(capacity(trees.offsets[document + 1] - trees.offsets[document]), np.uint64)
        weights = np.zeros(len(table), np.float32)
        heaviest = _note_trees(tokens, words, trees, document, table, weights)
        commonest = _note_company(
            tokens, found.rows[found.offsets[document] : found.offsets[document + 1]], evidence.signals
        )
        for index in range(found.offsets[document], found.offsets[document + 1]):
            row, out = found.rows[index], block[index - found.offsets[first_document]]
            start, last = row.shown, row.shown + row.length - 1
            head, modifier = (start, last) if head_first[document] else (last, start)
            rarest = _pool_words(tokens, start, last, head, modifier, evidence.signals, frequency, out)
            _counts(row, first, body, end, commonest, rarest, out[_COUNTS:])
            _shape(tokens, forms, sizes, start, last, head, modifier, out[_SHAPE:])
            _context(tokens, forms, row.first, min(row.first + row.length, end) - 1, first, end, out[_CONTEXT:])
            _pairs(tokens, words.id, evidence, start, last, end, row.in_title > 0, out[_PAIRS:])
            weight = weights[slot(table, mix(row.key))]
            is_triple = row.length == 3 and row.whole > 0 and not row.links  # for all phrases it would double the time
            out[_METHODS] = (
                within(evidence.similarity, evidence.nodes, tokens.word, start, 3) ** 0.25 if is_triple else 0
            )
            out[_METHODS + 1], out[_METHODS + 2] = weight > 0, math.sqrt(weight / heaviest)
            _priors(evidence, row.key, tokens.word[head], tokens.word[modifier], row.length, out[_PRIORS:])
        own = block[
            found.offsets[document] - found.offsets[first_document] : found.offsets[document + 1]
            - found.offsets[first_document]
        ]
        _document(own, end - first, body > first, evidence.documents * evidence.scale)
        for token in range(first, end):
            frequency[tokens.word[token]] = 0


@step
def _log(count: int) -> float:
    return _LOGS[min(max(count, 0), len(_LOGS) - 1)]


@step
def _note_words(tokens: Tokens, first: int, body: int, end: int, frequency: Array, signals: Array) -> None:
    """Fill in the signals that depend on the document, for its words."""
    for token in range(end - 1, first - 1, -1):
        word = np.uint32(tokens.word[token])
        if not frequency[word]:
            signals[word, 3] = signals[word, 4] = 0
        frequency[word] += 1
        signals[word, 0] = _log(frequency[word])
        signals[word, 1] = token < body
        signals[word, 2] = _log(token - first)
        signals[word, 3] += 0.2 * (token < first + OPENING and signals[word, 3] < 2)


@step
def _note_company(tokens: Tokens, rows: Array, signals: Array) -> int:
    """Give each word a signal for how many whole phrases it makes with others. Returns the commonest's frequency."""
    commonest = 1
    for index in range(len(rows)):
        row = rows[index]
        commonest = max(commonest, row.times)
        for token in range(row.shown, row.shown + (row.length if row.length > 1 and row.whole else 0)):
            signals[tokens.word[token], 4] += 0.25 * (2 - signals[tokens.word[token], 4])
    return commonest


@step
def _priors(evidence: Evidence, key: np.uint64, head: int, modifier: int, length: int, out: Array) -> None:
    table, positions, values = evidence.priors
    known = positions[slot(table, mix(key))]
    out[0], out[1] = values[known, 0], values[known, 1]
    out[2] = evidence.positional_priors[head, 0] * (length > 1)
    out[3] = evidence.positional_priors[modifier, 1] * (length > 1)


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


@step
def _pool_words(
    tokens: Tokens, start: int, last: int, head: int, modifier: int, signals: Array, frequency: Array, out: Array
) -> int:
    """Fill in the pools of word signals, and return the frequency of the phrase's rarest word."""
    of_head, of_modifier = signals[np.uint32(tokens.word[head])], signals[np.uint32(tokens.word[modifier])]
    for signal in range(_WIDTH):
        one, other = of_head[signal], of_modifier[signal]
        out[signal], out[_WIDTH + signal], out[2 * _WIDTH + signal] = one, other, (one + other) * np.float32(0.5)
        out[3 * _WIDTH + signal], out[4 * _WIDTH + signal] = min(one, other), max(one, other)
    count, rarest = 2, min(frequency[tokens.word[head]], frequency[tokens.word[modifier]])
    for token in range(start + 1, last):
        if tokens.role[token] & CONTENT:
            word = np.uint32(tokens.word[token])
            count, rarest = count + 1, min(rarest, frequency[word])
            share = np.float32(1 / count)
            for signal in range(_WIDTH):
                own = signals[word, signal]
                out[2 * _WIDTH + signal] += (own - out[2 * _WIDTH + signal]) * share
                out[3 * _WIDTH + signal] = min(own, out[3 * _WIDTH + signal])
                out[4 * _WIDTH + signal] = max(own, out[4 * _WIDTH + signal])
    return rarest


@step
def _counts(row: Any, first: int, body: int, end: int, commonest: int, rarest: int, out: Array) -> None:
    times, size = row["times"], end - first
    out[0], out[1], out[2], out[3] = _log(times), times == 1, times / commonest, _log(row["whole"])
    out[4], out[5], out[6] = row["whole"] / times, row["opens"] / times, row["closes"] / times
    out[7] = min(times / rarest, 1.0)
    out[8], out[9], out[10] = row["in_title"] > 0, _log(row["in_opening"]), _log(row["in_heading"])
    out[11], out[12] = row["determined"] / times, row["governs"] / times
    out[13], out[14] = _log(row["first"] - body + 1), (row["first"] - first) / size
    out[15], out[16] = (row["last"] - first) / size, (row["last"] - row["first"]) / size


@step
def _shape(
    tokens: Tokens, forms: Forms, sizes: Array, start: int, last: int, head: int, modifier: int, out: Array
) -> None:
    count = links = possessives = names = adjectives = capitals = acronyms = digits = 0
    for token in range(start, last + 1):
        shape, is_content = forms.shape[tokens.spelling[token]], tokens.role[token] & CONTENT != 0
        count += is_content
        links += tokens.role[token] & BINDING == LINKING
        possessives += tokens.role[token] & BINDING == LINKING and sizes[tokens.word[token]] == 1
        names += tokens.tag[token] == tags.NAME
        adjectives += tokens.tag[token] == tags.ADJECTIVE
        capitals += shape & CAPITAL != 0
        acronyms += shape & INNER_CAPITAL != 0
        digits += shape & DIGIT != 0
    out[0], out[1], out[2], out[3], out[4], out[5] = (
        count == 1,
        count == 2,
        count == 3,
        count == 4,
        links > possessives,
        possessives,
    )
    opener, main, count = tokens.tag[modifier], tokens.tag[head], max(count, 1)
    out[6], out[7], out[8], out[9] = (
        opener == tags.NOUN,
        opener == tags.ADJECTIVE,
        opener == tags.PARTICIPLE,
        opener == tags.GERUND,
    )
    out[10], out[11], out[12] = main == tags.NOUN, main == tags.GERUND, main == tags.NUMBER
    out[13], out[14], out[15], out[16], out[17] = (
        names / count,
        adjectives / count,
        capitals / count,
        acronyms / count,
        digits > 0,
    )
    out[19] = out[20] = out[21] = 0
    for token in range(start, last + 1):
        spelling, is_inner = tokens.spelling[token], start < token < last
        is_inflected = forms.starts[spelling + 1] - forms.starts[spelling] > sizes[tokens.word[token]]
        if token == head:
            out[18] = is_inflected
        elif tokens.role[token] & CONTENT:
            out[19] += is_inflected and tokens.tag[token] == tags.NOUN
            out[20] += is_inner and tokens.tag[token] == tags.PARTICIPLE
            out[21] += is_inner and tokens.tag[token] == tags.GERUND


@step
def _context(tokens: Tokens, forms: Forms, start: int, last: int, first: int, end: int, out: Array) -> None:
    """The neighbours of the phrase's first occurrence."""
    out[0] = opens = tokens.place[start] & SENTENCE != 0
    before = tokens.tag[start - 1] if start > first and not opens else tags.OTHER
    after = tokens.tag[last + 1] if last + 1 < end and not tokens.place[last + 1] & SENTENCE else tags.PUNCTUATION
    out[1], out[2], out[3] = before == tags.DETERMINER, before == tags.ADPOSITION, before == tags.CONJUNCTION
    out[4], out[5] = tags.PARTICIPLE <= before <= tags.VERB, before == tags.PUNCTUATION
    out[6], out[7] = before == tags.ADJECTIVE, before <= tags.NAME
    out[8], out[9] = after == tags.ADPOSITION, after == tags.CONJUNCTION
    out[10], out[11], out[12] = (
        after == tags.VERB or after == tags.AUXILIARY,
        after == tags.PUNCTUATION,
        after <= tags.NAME,
    )
    opens_bracket = last + 2 < end and forms.points[forms.starts[tokens.spelling[last + 1]]] == ord("(")
    out[13] = opens_bracket and forms.shape[tokens.spelling[last + 2]] & INNER_CAPITAL != 0
    out[14] = start > first and forms.points[forms.starts[tokens.spelling[start - 1]]] == ord("(")


@step
def _pairs(
    tokens: Tokens, ids: Array, evidence: Evidence, start: int, last: int, end: int, in_title: bool, out: Array
) -> None:
    """How the collection binds the phrase's words to each other, and to the words on either side."""
    for signal in range(9):
        out[signal] = 0
    inner = 0
    for token in range(start, min(last + 2, end)):
        if not (tokens.role[token] & JOINED and tokens.role[token] & CONTENT and tokens.role[token - 1] & CONTENT):
            continue
        left, right = tokens.word[token - 1], tokens.word[token]
        counts = evidence.pairs.rows[pair_row(evidence.pairs, ids[left], ids[right])]
        together, others = max(counts[OCCURRENCES], 1), max(counts[DOCUMENTS] - 1, 0) * evidence.scale
        df = math.log1p(np.float32(others))
        pmi = math.log(
            np.float32(together * evidence.words / (evidence.occurrences[left] * evidence.occurrences[right]))
        )
        pmi = min(pmi, 12.0) / 4
        if token == start or token > last:
            out[4 + (token > last)], out[6 + (token > last)] = df, pmi
            continue
        cohesion = min(together / min(evidence.occurrences[left], evidence.occurrences[right]), 1.0)
        title_rate = max(counts[TITLES] - in_title, 0) * evidence.scale / (others + 2)
        for signal, value in enumerate((np.float32(df), np.float32(cohesion), np.float32(pmi), np.float32(title_rate))):
            out[signal] = min(out[signal], value) if inner else value
        edge = mix(
            pair_key(min(evidence.nodes[left], evidence.nodes[right]), max(evidence.nodes[left], evidence.nodes[right]))
        )
        out[8] += (evidence.forest_edges[slot(evidence.forest_edges, edge)] == edge) / (last - start)
        inner += 1
