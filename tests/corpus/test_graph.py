"""PageRank and the spanning forest, against networkx."""

import random

import networkx as nx
import numpy as np
import pytest

from kephex_es.corpus import forest
from kephex_es.corpus.graph import Graph, pagerank


def generated(seed, most_count):
    """A graph with isolated nodes and several components, ours and networkx's. A low `most_count` makes ties."""
    chance = random.Random(seed)
    size = chance.randint(2, 120)
    other = nx.gnm_random_graph(size, chance.randint(0, 3 * size), seed)
    edges = np.array(sorted(map(sorted, other.edges)), np.int32).reshape(-1, 2)
    counts = np.array([chance.randint(1, most_count) for _ in edges], np.int64)
    frequencies = np.array([chance.randint(1, most_count) for _ in other], np.int64)
    for (first, second), count in zip(edges.tolist(), counts, strict=True):
        other[first][second]["weight"] = float(np.float32(count / (frequencies[first] + frequencies[second])))
    return Graph.of(edges[:, 0].copy(), edges[:, 1].copy(), counts, frequencies), other


@pytest.mark.parametrize("seed", range(15))
def test_pagerank(seed):
    graph, other = generated(seed, 50)
    restart = np.random.default_rng(seed).random(len(other)) ** 4
    expected = nx.pagerank(other, personalization=dict(enumerate(restart)), tol=1e-13, max_iter=1000)
    assert pagerank(graph, restart, 1e-10) == pytest.approx([expected[node] for node in range(len(other))], rel=1e-5)


@pytest.mark.parametrize("most_count", [1, 2, 1000])
@pytest.mark.parametrize("seed", range(10))
def test_the_forest_has_the_strongest_edges_on_any_number_of_threads(seed, most_count, monkeypatch):
    graph, other = generated(seed, most_count)
    alone = forest.spanning_forest(graph, 1).tolist()
    monkeypatch.setattr(forest, "_EDGES_A_TASK", 7)
    assert forest.spanning_forest(graph, 4).tolist() == alone

    ours = nx.create_empty_copy(other)
    ours.add_edges_from((first, second, other[first][second]) for first, second in alone)
    assert nx.is_forest(ours)
    assert len(alone) == ours.number_of_edges()
    weights = [
        sorted(weight for *_, weight in tree.edges(data="weight")) for tree in (ours, nx.maximum_spanning_tree(other))
    ]
    assert weights[0] == weights[1]
