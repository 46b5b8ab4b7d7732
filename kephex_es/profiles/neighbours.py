"""PMI neighbours: the words that turn up in the same documents far more often than by chance.

Two texts whose words share neighbours are alike in the second order, as SOC-PMI has it, even with no word in common.
"""

import numpy as np

from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lanes import prefetch
from kephex_es.corpus.shortlist import Shortlists, normalise, offer

NEIGHBOURS_EACH = 16


class Neighbours:
    """Derived from `bags`: each document's chief words, numbered below `size` and padded with -1."""

    def __init__(self, bags: Array, size: int) -> None:
        words = bags[bags >= 0]
        holders = np.nonzero(bags >= 0)[0][np.argsort(words, kind="stable")]
        self._lists = Shortlists.empty(size, NEIGHBOURS_EACH)
        _associate(bags, holders, np.bincount(words, minlength=size), *self._lists)

    def around(self, words: Array, weights: Array, length: int) -> Shortlists:
        """For each row of weighted words, its chief neighbours."""
        found = Shortlists.empty(len(words), length)
        _spread(words, weights, *self._lists, *found)
        return found


@kernel
def _associate(bags: Array, holders: Array, frequency: Array, items: Array, weights: Array) -> None:
    """PMI alone favours rare words, so it is weighed by how often, beyond once, the two have met."""
    together, met = np.zeros(len(frequency), np.int32), np.empty(len(frequency), np.int32)
    end = 0
    for word in range(len(frequency)):
        count, start, end = 0, end, end + frequency[word]
        for holder in holders[start:end]:
            for other in bags[holder]:
                if other >= 0 and other != word:
                    if not together[other]:
                        met[count] = other
                        count += 1
                    together[other] += 1
        for other in met[:count]:
            both, together[other] = together[other], 0
            if both > 1:
                pmi = np.log(both * len(bags) / (frequency[word] * frequency[other]))
                offer(items[word], weights[word], other, pmi * (both - 1))
        normalise(weights[word])


@kernel
def _spread(words: Array, own: Array, neighbours: Array, strengths: Array, items: Array, weights: Array) -> None:
    sums, met = np.zeros(len(neighbours), np.float32), np.empty(len(neighbours) + 1, np.uint32)
    for document in range(len(words)):
        count = 0
        for word in words[min(document + 1, len(words) - 1)]:
            prefetch(neighbours, word * NEIGHBOURS_EACH)
            prefetch(strengths, word * NEIGHBOURS_EACH)
        for rank in range(words.shape[1]):
            word, weight = words[document, rank], own[document, rank]
            if word < 0 or not weight:
                continue
            for place in range(NEIGHBOURS_EACH):
                neighbour, strength = np.uint32(neighbours[word, place]), strengths[word, place]
                met[np.uint64(count)] = neighbour
                count += (sums[neighbour] == 0) & (strength > 0)
                sums[neighbour] += weight * strength
        chief, chief_weights = items[document], weights[document]
        for neighbour in met[:count]:
            if sums[neighbour] > chief_weights[-1]:
                offer(chief, chief_weights, neighbour, sums[neighbour])
            sums[neighbour] = 0
        normalise(chief_weights)
