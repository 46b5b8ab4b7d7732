"""Themes: clusters of a collection's documents. They relate texts on one subject that share few words.

A theme grows from the documents that hold one of the commonest words, and keeps that word as its name. So it is much
the same theme, under the same name, after documents have been added. One clustering draws arbitrary borders, so there
are several, each from other words.
"""

import math

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lanes import prefetch
from kephex_es.corpus.shortlist import Shortlists, normalise, offer

CLUSTERINGS = 3
MOST_THEMES = 64
"""In each clustering."""
NEAREST = 2
"""How many themes of each clustering a document belongs to."""
ROUNDS = 6


class Themes:
    """Spherical k-means on `bags`: each document's chief words, padded with -1. `weights` has each word's."""

    def __init__(self, bags: Array, weights: Array) -> None:
        size = min(MOST_THEMES, math.isqrt(len(bags)), len(weights) // CLUSTERINGS)
        size *= size > NEAREST
        commonest = np.argsort(-np.bincount(bags[bags >= 0], minlength=len(weights)), kind="stable")
        self._names = commonest[: size * CLUSTERINGS].reshape(size, CLUSTERINGS).T.ravel()
        seeds = np.full(len(weights) + 1, len(self._names))
        seeds[self._names] = np.arange(len(self._names))
        members = np.zeros((len(bags), len(self._names) + 1), bool)
        np.put_along_axis(members, seeds[bags], True, axis=1)
        members = members[:, :-1].copy()
        documents = _unit(bags, np.append(weights, 0)[bags])
        self._settle(documents, members, len(weights))
        for _ in range(ROUNDS):
            nearest = self._nearest(documents, members)
            members[:] = False
            members[np.nonzero(nearest.weights)[0], nearest.items[nearest.weights > 0]] = True
            self._settle(documents, members, len(weights))

    def of(self, words: Array, weights: Array) -> Shortlists:
        """For each row of weighted words, the words that name its themes. Each clustering's weights have length 1."""
        nearest = self._nearest(_unit(words, weights), np.zeros((len(words), len(self._names)), bool))
        return Shortlists(np.append(self._names, 0).astype(np.int32)[nearest.items], nearest.weights)

    def _settle(self, documents: Shortlists, members: Array, words: int) -> None:
        self._sums = np.zeros((words, len(self._names)), np.float32)
        self._squares = _add_up(*documents, members, self._sums)

    def _nearest(self, documents: Shortlists, members: Array) -> Shortlists:
        nearest = Shortlists.empty(len(members), CLUSTERINGS * NEAREST)
        _assign(*documents, members, self._sums, self._squares, *nearest)
        return nearest


def _unit(words: Array, weights: Array) -> Shortlists:
    weights = np.where(words >= 0, weights, 0)
    return Shortlists(words, (weights / np.linalg.norm(weights, axis=1, keepdims=True).clip(1e-9)).astype(np.float32))


@kernel
def _add_up(words: Array, weights: Array, members: Array, sums: Array) -> Array:
    """Sum the members of each theme, and return the squared length of each sum."""
    own, squares = np.empty(members.shape[1] + 1, np.uint32), np.zeros(members.shape[1], np.float32)
    for document in range(len(words)):
        count = 0
        for theme in range(members.shape[1]):
            own[count] = theme
            count += members[document, theme]
        for rank in range(words.shape[1]):
            weight = weights[document, rank]
            if weight:
                for place in range(count):
                    sums[words[document, rank], own[place]] += weight
    for word in range(len(sums)):
        for theme in range(len(squares)):
            squares[theme] += sums[word, theme] * sums[word, theme]
    return squares


@kernel
def _assign(
    words: Array, weights: Array, members: Array, sums: Array, squares: Array, items: Array, own: Array
) -> None:
    cosines, size = np.empty(len(squares), np.float32), len(squares) // CLUSTERINGS
    for document in range(len(words)):
        _cosines(words[document], weights[document], members[document], sums, squares, cosines)
        for clustering in range(CLUSTERINGS):
            part = slice(clustering * NEAREST, (clustering + 1) * NEAREST)
            chief, chief_weights = items[document, part], own[document, part]
            for theme in range(clustering * size, (clustering + 1) * size):
                offer(chief, chief_weights, theme, cosines[theme])
            normalise(chief_weights)


@step
def _cosines(words: Array, weights: Array, is_member: Array, sums: Array, squares: Array, cosines: Array) -> None:
    """With each theme as it would be without this document, which would otherwise never leave a small one."""
    for theme in range(len(cosines)):
        cosines[theme] = 0
    for rank in range(len(words)):
        weight = weights[rank]
        soon = words[min(rank + 4, len(words) - 1)] * len(cosines)
        for theme in range(0, len(cosines), 16):
            prefetch(sums, soon + theme)
        if weight:
            row = sums[words[rank]]
            for theme in range(len(cosines)):
                cosines[theme] += weight * row[theme]
    for theme in range(len(cosines)):
        itself, product = np.float32(is_member[theme]), cosines[theme]
        without = squares[theme] - itself * (product + product - itself)
        cosines[theme] = (product - itself) / np.sqrt(max(without, np.float32(1e-3)))
