"""What ranking derives from a collection's counts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, look_up, mix, slot, table_of
from kephex_es.corpus import boilerplate
from kephex_es.corpus.acronyms import Acronyms
from kephex_es.corpus.counts import DOCUMENTS, OCCURRENCES, Counts
from kephex_es.corpus.forest import spanning_forest
from kephex_es.corpus.graph import Graph, pagerank
from kephex_es.corpus.similarity import Similarity
from kephex_es.corpus.table import Table
from kephex_es.corpus.tally import pair_key
from kephex_es.corpus.weights import word_weights
from kephex_es.pipeline import side_by_side
from kephex_es.settings import Settings

MOST_NODES = 20_000
_FEWEST_PAIRS_FOR_THREADS = 20_000


class Pairs(NamedTuple):
    """The counts of adjacent words, for kernels: see `pair_row`."""

    table: Array
    positions: Array
    rows: Array
    """With a last row of zeros, for pairs never seen."""


@step
def pair_row(pairs: Pairs, first_id: int, second_id: int) -> int:
    return int(pairs.positions[slot(pairs.table, mix(pair_key(first_id, second_id)))])


class Corpus:
    """The corpus model. Arrays by row have one more entry at the end, for row -1: a word that the collection lacks.

    The graph's nodes are the most frequent words, in the order of their rows.
    """

    def __init__(self, counts: Counts, settings: Settings, workers: int | None = None) -> None:
        self._counts = counts
        self.documents = max(counts.documents, 1)
        self.words = max(counts.words, 1)
        vocabulary, pairs = counts.vocabulary.positive(), counts.pairs.positive()
        self._ids = vocabulary.keys
        self._rows = table_of(vocabulary.keys)
        self.counts = np.concatenate([vocabulary.rows, np.zeros((1, vocabulary.rows.shape[1]), np.int64)])
        self.df = self.counts[:, DOCUMENTS]
        workers = workers if len(pairs.keys) > _FEWEST_PAIRS_FOR_THREADS else 1
        self.acronyms, _ = side_by_side(partial(Acronyms, counts), partial(self._link, pairs), workers)
        side_by_side(partial(self._weigh, settings, workers), partial(self._relate, pairs, settings), workers)

        repeated = counts.sentences.where(counts.sentences.rows[:, 0] >= boilerplate.fewest_repeats(self.documents))
        self._sentences, positions = table_of(repeated.keys)
        self._repeats = np.append(repeated.rows[:, 0], 1)[positions]

    def _link(self, pairs: Table) -> None:
        frequencies = self.counts[:-1, OCCURRENCES]
        self.node_rows = np.sort(np.argsort(-frequencies, kind="stable")[:MOST_NODES])
        self.nodes = np.full(len(self.df), -1, np.int32)
        self.nodes[self.node_rows] = np.arange(len(self.node_rows))
        edges = Table.of(*_edges(pairs, *self._rows, self.nodes))
        ends = (edges.keys >> np.uint64(32)).astype(np.int32), edges.keys.astype(np.uint32).astype(np.int32)
        self.graph = Graph.of(*ends, edges.rows[:, 0], frequencies[self.node_rows])

    def _weigh(self, settings: Settings, workers: int | None) -> None:
        self.weights = np.zeros(len(self.df))
        self.weights[:-1] = np.maximum(word_weights(self.counts[:-1], self.documents, settings.weighting), 0) + 1e-9
        self.ranks = np.zeros(len(self.df))
        """PageRank times the number of nodes, so that 1 is average; 0 for a word outside the graph."""
        self.ranks[self.node_rows] = pagerank(self.graph, self.weights[self.node_rows], 1e-4) * len(self.node_rows)
        self.forest = spanning_forest(self.graph, workers)
        self.forest_edges = table_of(
            self.forest[:, 0].astype(np.uint64) << np.uint64(32) | self.forest[:, 1].astype(np.uint64)
        )
        self.forest_degrees = np.bincount(self.node_rows[self.forest.ravel()], minlength=len(self.df))

    def _relate(self, pairs: Table, settings: Settings) -> None:
        self.pairs = Pairs(*table_of(pairs.keys), np.concatenate([pairs.rows, [[0, 0, 0]]], dtype=np.int32))
        frequencies, idf = self.counts[self.node_rows, OCCURRENCES], np.log(self.documents / self.df[self.node_rows])
        self.similarity = Similarity.of(self.graph, frequencies, idf, self.words, settings.neighbours)

    def idf_of(self, df: Array) -> Array:
        """Inverse document frequency, smoothed so that it is always positive."""
        return np.log((self.documents + 1) / np.clip(df, 1, self.documents)).astype(np.float32)

    def rows(self, ids: Array) -> Array:
        """The row of each of these word ids, or -1."""
        return look_up(*self._rows, ids.astype(np.uint64))

    def names(self, rows: Iterable[int] | Array) -> list[str]:
        """The folded words in these rows."""
        return self._counts.names.of(self._ids[np.asarray(rows, np.int64)]).texts()

    def without_boilerplate(self, batch: Batch) -> Batch:
        """`batch`, in whose boilerplate no token has a role in a phrase or is telling."""
        if self._repeats.max() == 1:
            return batch
        tokens = batch.tokens._replace(role=batch.tokens.role.copy(), place=batch.tokens.place.copy())
        boilerplate.silence(tokens, batch.words.hash, self._sentences, self._repeats, self.documents)
        return replace(batch, tokens=tokens)


@kernel
def _edges(pairs: Table, table: Array, rows: Array, nodes: Array) -> tuple[Array, Array]:
    """The pairs whose words are both nodes, keyed by the lower node and then the higher."""
    keys, counts = np.empty(len(pairs.keys), np.uint64), np.empty((len(pairs.keys), 1), np.int64)
    found = 0
    for pair in range(len(pairs.keys)):
        first = nodes[rows[slot(table, mix(pairs.keys[pair] >> np.uint64(32)))]]
        second = nodes[rows[slot(table, mix(pairs.keys[pair] & np.uint64(0xFFFFFFFF)))]]
        keys[found], counts[found, 0] = pair_key(min(first, second), max(first, second)), pairs.rows[pair, OCCURRENCES]
        found += (first >= 0) & (second >= 0) & (first != second)
    return keys[:found], counts[:found]
