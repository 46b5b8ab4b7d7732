"""The small neural network that turns a candidate's signals into the chance that it is a keyphrase."""

from typing import NamedTuple

import numpy as np
from numba import carray

from kephex_es.analysis.kernels import Array, kernel, on_stack

WIDTHS = _INNER, _OUTER = 64, 16


class Network(NamedTuple):
    """Two rectified layers and a logistic output. Each matrix has its biases as a last row."""

    first: Array
    second: Array
    output: Array


@kernel
def predict(network: Network, rows: Array) -> Array:
    """Each row's score. Plain loops, since a matrix library's rounding would depend on the rows beside it."""
    scores, second = np.empty(len(rows), np.float32), np.zeros((_INNER + 1, _INNER), np.float32)
    for at in range(_INNER + 1):  # so narrow a layer would not be vectorised
        for unit in range(_OUTER):
            second[at, unit] = network.second[at, unit]
    units = np.empty((2, _INNER), np.float32)
    for first in range(0, len(rows), 2):
        last = min(first + 1, len(rows) - 1)
        _layer(rows[first], rows[last], network.first, units)
        _layer(units[0], units[1], second, units)
        for index in range(first, last + 1):
            logit = network.output[-1, 0]
            for unit in range(_OUTER):
                logit += units[index - first, unit] * network.output[unit, 0]
            scores[index] = 1 / (1 + np.exp(-max(logit, np.float32(-9))))
    return scores


@kernel
def _layer(one: Array, other: Array, weights: Array, outputs: Array) -> None:
    """For two rows at once, since each step of a row's sums must wait for the step before."""
    sums, other_sums = carray(on_stack(_INNER), _INNER), carray(on_stack(_INNER), _INNER)
    for unit in range(_INNER):
        sums[unit] = other_sums[unit] = weights[-1, unit]
    for at in range(len(one)):
        value, other_value = one[at], other[at]
        for unit in range(_INNER):
            sums[unit] += value * weights[at, unit]
            other_sums[unit] += other_value * weights[at, unit]
    for unit in range(_INNER):
        outputs[0, unit], outputs[1, unit] = max(sums[unit], np.float32(0)), max(other_sums[unit], np.float32(0))
