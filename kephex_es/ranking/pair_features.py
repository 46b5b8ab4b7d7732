"""The signals of how the collection binds a phrase's words to each other, and to the words on either side."""

import math
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, ahead, look_up
from kephex_es.analysis.lanes import prefetch
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import DOCUMENTS, OCCURRENCES, TITLES
from kephex_es.corpus.similarity import between
from kephex_es.corpus.tally import ends_pair, pair_key
from kephex_es.ranking.signals import Evidence

_DF, _COHESION, _PMI, _IN_FOREST, _TITLE_RATE = range(5)
"""The last has two columns: for a document whose title lacks the pair, and for one whose title has it."""


class Bonds(NamedTuple):
    """The pairs of adjacent words in and around some candidates. One loop looks all up, so it can prefetch."""

    of_token: Array
    """The row of the pair that each token ends, or -1; with one more entry at the end."""
    rows: Array


def bonds_of(batch: Batch, corpus: Corpus, evidence: Evidence, candidates: Array) -> Bonds:
    of_token, words, keys, edges = _pairs(batch.tokens, batch.words.id, evidence.nodes, candidates)
    found = look_up(corpus.pairs.table, corpus.pairs.positions, keys)
    return Bonds(of_token, _describe(words, found, corpus.pairs.rows, look_up(*corpus.forest_edges, edges), evidence))


def second_order(batch: Batch, corpus: Corpus, evidence: Evidence, candidates: Array) -> Array:
    """The SOC-PMI of the outer words of each whole phrase of three. For all phrases it would double the time."""
    triples = np.flatnonzero(candidates["length"] == 3)
    triples = triples[(candidates["whole"][triples] > 0) & (candidates["links"][triples] == 0)]
    firsts, found = candidates["shown"][triples], np.zeros(len(candidates), np.float32)
    outer = (evidence.nodes[batch.tokens.word[firsts + distance]] for distance in (0, 2))
    found[triples] = np.sqrt(np.sqrt(between(corpus.similarity, *outer)))
    return found


@kernel
def _pairs(tokens: Tokens, ids: Array, nodes: Array, candidates: Array) -> tuple[Array, Array, Array, Array]:
    """`Bonds.of_token`, and for each pair its words and its keys among the corpus's pairs and edges."""
    of_token, ends = np.full(len(tokens.role) + 1, -1, np.int32), np.empty(len(tokens.role) + 1, np.int64)
    count = 0
    for index in range(len(candidates)):
        start = candidates[index].shown
        for token in range(max(start, 1), min(start + candidates[index].length + 1, len(tokens.role))):
            is_new = ends_pair(tokens, token) & (of_token[token] < 0)
            ends[count] = token
            of_token[token] += is_new * (count + 1)
            count += is_new
    words, keys, edges = np.empty((count, 2), np.int32), np.empty(count, np.uint64), np.empty(count, np.uint64)
    for pair in range(count):
        left, right = tokens.word[ends[pair] - 1], tokens.word[ends[pair]]
        words[pair, 0], words[pair, 1], keys[pair] = left, right, pair_key(ids[left], ids[right])
        edges[pair] = pair_key(min(nodes[left], nodes[right]), max(nodes[left], nodes[right]))
    return of_token, words, keys, edges


@kernel
def _describe(words: Array, found: Array, counts: Array, edges: Array, evidence: Evidence) -> Array:
    rows = np.empty((len(words), _TITLE_RATE + 2), np.float32)
    for pair in range(len(rows)):
        prefetch(counts, ahead(found, pair) * counts.shape[1])
        own, out = counts[found[pair]], rows[pair]
        left, right = evidence.occurrences[words[pair, 0]], evidence.occurrences[words[pair, 1]]
        together, others = max(own[OCCURRENCES], 1), max(own[DOCUMENTS] - 1, 0) * evidence.scale
        out[_DF] = math.log1p(np.float32(others))
        out[_COHESION] = min(together / min(left, right), 1.0)
        out[_PMI] = min(math.log(np.float32(together * evidence.words / (left * right))), 12.0) / 4
        for in_title in range(2):
            out[_TITLE_RATE + in_title] = max(own[TITLES] - in_title, 0) * evidence.scale / (others + 2)
        out[_IN_FOREST] = edges[pair] >= 0
    return rows


@step
def fill_pairs(bonds: Bonds, start: int, last: int, in_title: bool, out: Array) -> None:
    """The run of `signals.PHRASE_SIGNALS` from "pair_df" on: the weakest inner pair's, and those across either end."""
    for signal in range(9):
        out[signal] = 0
    for side, pair in enumerate((bonds.of_token[start], bonds.of_token[last + 1])):
        if pair >= 0:
            out[4 + side], out[6 + side] = bonds.rows[pair, _DF], bonds.rows[pair, _PMI]
    inner = 0
    for token in range(start + 1, last + 1):
        if bonds.of_token[token] >= 0:
            own = bonds.rows[bonds.of_token[token]]
            for signal, value in enumerate((own[_DF], own[_COHESION], own[_PMI], own[_TITLE_RATE + in_title])):
                out[signal] = min(out[signal], value) if inner else value
            out[8] += np.float64(own[_IN_FOREST]) / (last - start)
            inner += 1
