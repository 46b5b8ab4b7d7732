"""The spanning forest of the strongest edges, by Borůvka's algorithm."""

from itertools import pairwise

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.corpus.graph import Graph
from kephex_es.pipeline import ordered_map

_EDGES_A_TASK = 200_000


def spanning_forest(graph: Graph, workers: int | None = None) -> Array:
    """The forest's edges as pairs of nodes, the lower first. Each round searches for edges on `workers` threads."""
    nodes = len(graph.starts) - 1
    cuts = [0, *np.searchsorted(graph.starts, range(_EDGES_A_TASK, len(graph.targets), _EDGES_A_TASK)).tolist(), nodes]
    components, best = np.arange(nodes, dtype=np.int32), np.empty(nodes, np.int64)
    rounds = [np.zeros((0, 2), np.int32)]
    while True:
        tasks = list(pairwise(cuts))
        list(ordered_map(lambda task: _search(graph, components, best, *task), tasks, workers if tasks[1:] else 1))
        if not len(edges := _join(graph, components, best)):
            return np.concatenate(rounds)
        rounds.append(edges)


@kernel
def _search(graph: Graph, components: Array, best: Array, first: int, end: int) -> None:
    """For each node, its strongest edge into another component, or -1; the lowest target wins a tie."""
    for node in range(first, end):
        best[node], strongest = -1, 0.0
        for edge in range(graph.starts[node], graph.starts[node + 1]):
            if graph.weights[edge] > strongest and components[graph.targets[edge]] != components[node]:
                best[node], strongest = edge, graph.weights[edge]


@kernel
def _join(graph: Graph, components: Array, best: Array) -> Array:
    """Join each component to another by its strongest edge, and return those edges."""
    nodes = len(components)
    leader = np.full(nodes, -1, np.int32)
    for node in range(nodes):
        rival = leader[components[node]]
        if best[node] >= 0 and (rival < 0 or _precedes(graph, node, best[node], rival, best[rival])):
            leader[components[node]] = node
    edges, count = np.empty((nodes, 2), np.int32), 0
    for component in range(nodes):
        node = leader[component]
        if node >= 0:
            target = graph.targets[best[node]]
            own, other = _root(components, node), _root(components, target)
            if own != other:
                components[own] = other
                edges[count, 0], edges[count, 1] = min(node, target), max(node, target)
                count += 1
    for node in range(nodes):
        components[node] = _root(components, node)
    return edges[:count]


@step
def _precedes(graph: Graph, node: int, edge: int, rival: int, rival_edge: int) -> bool:
    """One order over all edges, which keeps ties from closing a cycle."""
    if graph.weights[edge] != graph.weights[rival_edge]:
        return bool(graph.weights[edge] > graph.weights[rival_edge])
    target, rival_target = graph.targets[edge], graph.targets[rival_edge]
    low, rival_low = min(node, target), min(rival, rival_target)
    return bool(low < rival_low or (low == rival_low and max(node, target) < max(rival, rival_target)))


@step
def _root(parents: Array, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
