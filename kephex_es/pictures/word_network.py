"""The leading words of the corpus graph, with their edges or with their spanning tree."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import OCCURRENCES
from kephex_es.corpus.forest import spanning_forest
from kephex_es.corpus.graph import Graph
from kephex_es.documents import Document
from kephex_es.errors import SourceError, UsageError
from kephex_es.extraction import survey
from kephex_es.networks import communities
from kephex_es.pictures.spellings import usual_spellings
from kephex_es.settings import Settings


def word_network(
    documents: Iterable[Document],
    settings: Settings | None = None,
    *,
    size: int = 70,
    spanning_tree: bool = False,
    workers: int | None = None,
) -> nx.Graph:
    """About `size` words of the highest PageRank, linked where they stand side by side.

    A node is a folded word with a `label`, `pagerank`, `occurrences`, `documents` and `community`. An edge has a
    `weight` and a `count`. With `spanning_tree`, only the strongest edges that keep these words connected are left.
    """
    if size < 2:
        raise UsageError(f"A network needs 2 words or more, not {size}.")
    with survey(documents, settings or Settings(), workers) as surveyed:
        corpus = surveyed.corpus
        rows = _leading_rows(corpus, size)
        positions = np.full(len(corpus.df), -1)
        positions[rows] = np.arange(len(rows))
        stored = (part()[1] for part in surveyed.parts)
        labels = usual_spellings((batch, positions[corpus.rows(batch.words.id)]) for batch in stored)

    graph, names = _among(corpus, rows), corpus.names(rows)
    network = nx.Graph(kind="spanning tree" if spanning_tree else "word network", documents=corpus.documents)
    for node in np.argsort(-corpus.ranks[rows], kind="stable").tolist():
        network.add_node(
            names[node],
            label=labels[node],
            pagerank=float(corpus.ranks[rows[node]] / len(corpus.node_rows)),
            occurrences=int(corpus.counts[rows[node], OCCURRENCES]),
            documents=int(corpus.df[rows[node]]),
        )
    kept = set(map(tuple, spanning_forest(graph, workers).tolist())) if spanning_tree else None
    for first, second, count, weight in zip(graph.sources, graph.targets, graph.counts, graph.weights, strict=True):
        if kept is None or (first, second) in kept:
            network.add_edge(names[first], names[second], weight=float(weight), count=int(count))
    network.remove_nodes_from(list(nx.isolates(network)))
    nx.set_node_attributes(network, communities(network), "community")
    return network


def _leading_rows(corpus: Corpus, size: int) -> Array:
    """Going down the PageRank order, a word is taken as soon as both it and a neighbour have been reached."""
    graph = corpus.graph
    if not len(graph.targets):
        raise SourceError("There is no network to draw: no two content words stand side by side in this input.")
    place = np.argsort(np.argsort(-corpus.ranks[corpus.node_rows], kind="stable"))
    taken_at = np.full(len(place), len(place))
    np.minimum.at(taken_at, graph.sources, np.maximum(place[graph.sources], place[graph.targets]))
    nodes = np.lexsort((-place, taken_at))[:size]
    return corpus.node_rows[np.sort(nodes)]


def _among(corpus: Corpus, rows: Array) -> Graph:
    """The part of the corpus graph between these rows, which are in rising order."""
    positions = np.full(len(corpus.node_rows), -1, np.int32)
    positions[corpus.nodes[rows]] = np.arange(len(rows))
    first, second = positions[corpus.graph.sources], positions[corpus.graph.targets]
    inside = (first >= 0) & (first < second)
    counts = corpus.graph.counts[inside].astype(np.int64)
    return Graph.of(first[inside], second[inside], counts, corpus.counts[rows, OCCURRENCES])
