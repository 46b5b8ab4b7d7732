"""Second-order co-occurrence PMI: equations 6 to 13 of the SOC-PMI paper."""

from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lanes import prefetch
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


def between(similarity: Similarity, firsts: Array, seconds: Array) -> Array:
    """Equation 11, for pairs of nodes: 0 if they share no neighbour, or if either is -1."""
    branching = np.append(np.diff(similarity.starts), -1)
    swap = branching[firsts] < branching[seconds]
    larger = np.where(swap, seconds, firsts)
    return _between(similarity, larger, np.where(swap, firsts, seconds), np.argsort(larger))


@kernel
def _between(similarity: Similarity, larger: Array, smaller: Array, order: Array) -> Array:
    """The pairs of one `larger` node follow each other in `order`, so its many edges are noted once."""
    starts, targets, factors, shares = similarity
    totals, edge_to = np.zeros(len(order)), np.full(len(starts), len(targets), np.uint32)
    noted = -1
    for index in range(len(order)):
        first, second = larger[order[index]], smaller[order[index]]
        if second < 0:
            continue
        soon = starts[smaller[order[min(index + 1, len(order) - 1)]]]
        prefetch(factors, soon)
        prefetch(shares, soon)
        prefetch(targets, soon)
        start, end = np.uint64(starts[first]), np.uint64(starts[first + 1])
        if first != noted:
            noted = first
            for edge in range(start, end):
                edge_to[np.uint32(targets[edge])] = edge
        total = 0.0
        for edge in range(np.uint64(starts[second]), np.uint64(starts[second + 1])):
            own = np.uint64(edge_to[np.uint32(targets[edge])])
            is_shared = (start <= own) & (own < end)
            own = own if is_shared else start
            total += is_shared * (shares[own] * factors[edge] + shares[edge] * factors[own])
        totals[order[index]] = total
    return totals


def within(similarity: Similarity, nodes: Array, words: Array, firsts: Array, lengths: Array) -> Array:
    """For each phrase of three or four words, the mean similarity of those that are not next to each other; else 0."""
    totals = np.zeros(len(firsts))
    for places in ((0, 2), (0, 3), (1, 3)):
        chosen = np.flatnonzero((places[1] < lengths) & (lengths <= 4))
        totals[chosen] += between(similarity, *(nodes[words[firsts[chosen] + place]] for place in places))
    return totals / np.where(lengths == 4, 3, 1)
