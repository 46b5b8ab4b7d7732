"""The word graph, and PageRank on it."""

from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array

DAMPING = 0.85


class Graph(NamedTuple):
    """Undirected. The edges of node `n` are `starts[n]:starts[n + 1]`, in the order of their `targets`."""

    starts: Array
    targets: Array
    counts: Array
    """How often the two words stand side by side."""
    weights: Array
    """That count over the sum of the two words' frequencies."""

    @classmethod
    def of(cls, first: Array, second: Array, counts: Array, frequencies: Array) -> Self:
        """From distinct pairs of nodes with `first < second`, in sorted order."""
        return cls(*_adjacency(first, second, counts, frequencies))

    @property
    def sources(self) -> Array:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


@kernel
def _adjacency(first: Array, second: Array, counts: Array, frequencies: Array) -> tuple[Array, Array, Array, Array]:
    starts = np.zeros(len(frequencies) + 1, np.int64)
    for edge in range(len(first)):
        starts[first[edge] + 1] += 1
        starts[second[edge] + 1] += 1
    for node in range(len(frequencies)):
        starts[node + 1] += starts[node]
    filled = starts.copy()
    targets = np.empty(starts[-1], np.int32)
    together, weights = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.float32)
    for edge in range(len(first)):
        for source, target in ((first[edge], second[edge]), (second[edge], first[edge])):
            place = filled[source]
            targets[place], together[place] = target, counts[edge]
            weights[place] = counts[edge] / (frequencies[source] + frequencies[target])
            filled[source] += 1
    return starts, targets, together, weights


@kernel
def pagerank(graph: Graph, restart: Array, tolerance: float) -> Array:
    """Each node's share of a walk that follows edges by weight, and restarts in proportion to `restart`."""
    ranks, work = np.empty(len(restart)), np.empty((2, len(restart)))
    iterate(graph.starts, graph.targets, graph.weights, restart, tolerance, ranks, work)
    return ranks


@step
def iterate(
    starts: Array, targets: Array, weights: Array, restart: Array, tolerance: float, ranks: Array, work: Array
) -> None:
    """Fill `ranks`, by Gauss-Seidel sweeps until they change by less than `tolerance` in all."""
    nodes = len(restart)
    passed_on, scales = work[0], work[1]
    for node in range(nodes):
        strength = 0.0
        for edge in range(starts[node], starts[node + 1]):
            strength += weights[edge]
        scales[node] = DAMPING / strength if strength else 0.0
        ranks[node] = restart[node] / (1 - DAMPING)
        passed_on[node] = ranks[node] * scales[node]
    change, total = 1.0, 0.0
    while change > tolerance * total:
        change = total = 0.0
        for node in range(nodes):
            rank = restart[node]
            for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                rank += weights[edge] * passed_on[np.uint32(targets[edge])]
            change += abs(rank - ranks[node])
            total += rank
            ranks[node], passed_on[node] = rank, rank * scales[node]
    for node in range(nodes):
        ranks[node] /= total
