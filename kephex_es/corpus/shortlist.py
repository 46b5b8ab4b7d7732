"""The heaviest few of many weighted items, kept in order as they arrive."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis import lanes
from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import Array

PADDING = 32
"""How many items past its last the weights given to `fill` must have."""
_MOST_COUNTED = 256


class Shortlists(NamedTuple):
    """One list a row, heaviest first. A weight of 0 ends it."""

    items: Array
    weights: Array

    @classmethod
    def empty(cls, rows: int, length: int) -> Shortlists:
        return cls(np.zeros((rows, length), np.int32), np.zeros((rows, length), np.float32))


@step
def offer(items: Array, weights: Array, item: int, weight: float) -> None:
    """Put `item` in its place, if it has one. Of equal weights the earlier comes first."""
    place = len(weights) - 1
    if weight <= weights[place]:
        return
    while place and weights[place - 1] < weight:
        items[place], weights[place] = items[place - 1], weights[place - 1]
        place -= 1
    items[place], weights[place] = item, weight


@step
def normalise(weights: Array) -> None:
    """Scale to a Euclidean length of 1."""
    squares = 0.0
    for weight in weights:
        squares += weight * weight
    if squares:
        scale = 1 / np.sqrt(squares)
        for place in range(len(weights)):
            weights[place] *= scale


@step
def fill(items: Array, weights: Array, offered: Array, their_weights: Array) -> None:
    """`offer` many to an empty list. Counting the heavier ones gives the first their places with no branch to guess."""
    first = min(_MOST_COUNTED, len(offered))
    for index in range(first):
        weight, place = their_weights[index], 0
        for start in range(0, first, PADDING):
            others = lanes.load(their_weights, start, PADDING)
            before = lanes.above(others, weight) | lanes.at_least(others, weight) & _lowest_bits(index - start)
            place += lanes.count_bits(before & _lowest_bits(first - start))
        if place < len(items):
            items[place], weights[place] = offered[index], weight
    for index in range(first, len(offered)):
        offer(items, weights, offered[index], their_weights[index])


@step
def _lowest_bits(count: int) -> int:
    return (1 << min(max(count, 0), PADDING)) - 1
