"""Second-order co-occurrence PMI: equations 6 to 13 of the SOC-PMI paper."""

from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import Array, kernel, step
from kephex_es.corpus.graph import Graph
from kephex_es.settings import Neighbours

DELTA = 5


class Similarity(NamedTuple):
    """The word graph's edges, with what SOC-PMI needs of each."""

    starts: Array
    targets: Array
    factors: Array
    """The logarithm of one plus the edge's factor in equation 9, or 0 if its PMI is not positive."""
    shares: Array
    """1/μ if the target is among the source's μ neighbours of highest PMI, else 0."""

    @classmethod
    def of(cls, graph: Graph, frequencies: Array, idf: Array, words: int, neighbours: Neighbours) -> Self:
        """`words` is the number of words in the collection, and the other arrays hold a value for each node."""
        branching = np.diff(graph.starts)
        if neighbours == "frequency":
            limits = np.log(frequencies) ** 2 * np.log2(max(len(frequencies), 1)) / DELTA
        else:
            limits = np.log(frequencies / np.maximum(branching * idf, 1e-9)) * branching / DELTA
        limits = np.maximum(limits, 1).astype(np.int64)
        sources, float_frequencies = graph.sources, frequencies.astype(np.float32)
        pmi = np.log2(
            graph.counts * np.float32(words) / (float_frequencies[sources] * float_frequencies[graph.targets])
        )
        pmi = np.maximum(pmi, np.float32(0))
        factors = np.log1p(pmi / (branching[sources] * branching[graph.targets]).astype(np.float32))
        by_pmi = np.sort(sources << 48 | (~pmi.view(np.uint32)).astype(np.int64) << 16 | graph.targets)
        return cls(graph.starts, graph.targets, factors, _shares(graph, by_pmi, pmi.view(np.uint32), limits))


@kernel
def _shares(graph: Graph, by_pmi: Array, pmi_bits: Array, limits: Array) -> Array:
    shares = np.zeros(len(graph.targets), np.float32)
    for node in range(len(limits)):
        start, end = graph.starts[node], graph.starts[node + 1]
        for edge in range(start, end):
            own = node << 48 | (0xFFFFFFFF - np.int64(pmi_bits[edge])) << 16 | graph.targets[edge]
            if pmi_bits[edge] and own <= by_pmi[min(end, start + limits[node]) - 1]:
                shares[edge] = 1 / limits[node]
    return shares


@kernel
def unseen(similarity: Similarity) -> Array:
    return np.full(len(similarity.starts), len(similarity.targets), np.uint32)


@step
def between(similarity: Similarity, first: int, second: int, seen: Array) -> float:
    """Equation 11, for two nodes: 0 if they share no neighbour.

    `seen` starts as `unseen` makes it, and keeps for each node an edge that leads to it.
    """
    starts, targets, factors, shares = similarity
    if starts[first + 1] - starts[first] < starts[second + 1] - starts[second]:
        first, second = second, first
    start, end = np.uint64(starts[first]), np.uint64(starts[first + 1])
    for edge in range(start, end):
        seen[np.uint32(targets[edge])] = edge
    total = 0.0
    for edge in range(np.uint64(starts[second]), np.uint64(starts[second + 1])):
        own = np.uint64(seen[np.uint32(targets[edge])])
        is_shared = (start <= own) & (own < end)
        own = own if is_shared else start
        total += is_shared * (shares[own] * factors[edge] + shares[edge] * factors[own])
    return total


@step
def within(similarity: Similarity, nodes: Array, words: Array, first: int, length: int, seen: Array) -> float:
    """The mean similarity of the words of a phrase of three or four that are not next to each other."""
    if not 3 <= length <= 4:
        return 0.0
    total = 0.0
    for left in range(first, first + length - 2):
        for right in range(left + 2, first + length):
            if nodes[words[left]] >= 0 and nodes[words[right]] >= 0:
                total += between(similarity, nodes[words[left]], nodes[words[right]], seen)
    return total / (1 if length == 3 else 3)
