"""The small neural network that turns a candidate's signals into the chance that it is a keyphrase."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis import lanes
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array

WIDTHS = _INNER, _OUTER = 64, 16
_AT_ONCE = 32
_GROUP = 4
"""Rows go through together, since each step of one row's sums must wait for the step before."""


class Network(NamedTuple):
    """Two rectified layers and a logistic output. Each matrix has its biases as a last row."""

    first: Array
    second: Array
    output: Array


@kernel
def predict(network: Network, rows: Array) -> Array:
    """Each row's score. A matrix library's rounding would depend on the rows beside it."""
    scores = np.empty(len(rows), np.float32)
    predict_some(network, rows, np.arange(len(rows)), scores, room_for_units())
    return scores


@kernel
def room_for_units() -> tuple[Array, Array]:
    return np.empty((_GROUP, _INNER), np.float32), np.empty((_GROUP, _OUTER), np.float32)


@step
def predict_some(network: Network, rows: Array, chosen: Array, scores: Array, units: tuple[Array, Array]) -> None:
    """Fill in the `scores` of the `chosen` rows."""
    inner, outer = units
    for first in range(0, len(chosen), _GROUP):
        group = chosen[first : first + _GROUP]
        own = rows[group[0]], rows[group[min(1, len(group) - 1)]], rows[group[min(2, len(group) - 1)]], rows[group[-1]]
        _layer(own, network.first, inner, _AT_ONCE)
        _layer((inner[0], inner[1], inner[2], inner[3]), network.second, outer, _OUTER)
        for index in range(len(group)):
            logit = network.output[-1, 0]
            for unit in range(_OUTER):
                logit += outer[index, unit] * network.output[unit, 0]
            scores[group[index]] = 1 / (1 + np.exp(-max(logit, np.float32(-9))))


@step
def _layer(inputs: tuple[Array, ...], weights: Array, outputs: Array, at_once: int) -> None:
    width = weights.shape[1]
    for unit in range(0, width, at_once):
        one = two = three = four = lanes.load(weights, weights.size - width + unit, at_once)
        for at in range(len(inputs[0])):
            own = lanes.load(weights, at * width + unit, at_once)
            one, two = lanes.add_scaled(one, own, inputs[0][at]), lanes.add_scaled(two, own, inputs[1][at])
            three, four = lanes.add_scaled(three, own, inputs[2][at]), lanes.add_scaled(four, own, inputs[3][at])
        for row, sums in enumerate((one, two, three, four)):
            lanes.store(outputs, row * width + unit, sums)
    for row in range(_GROUP):
        for unit in range(width):
            outputs[row, unit] = max(outputs[row, unit], np.float32(0))
