"""The small neural network that turns a candidate's signals into the chance that it is a keyphrase."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis.kernels import Array, kernel, step


class Network(NamedTuple):
    """Two rectified layers and a logistic output. Each matrix has its biases as a last row."""

    first: Array
    second: Array
    output: Array


@kernel
def predict(network: Network, rows: Array) -> Array:
    """Each row's score. Plain loops, since a matrix library's rounding would depend on the rows beside it."""
    scores = np.empty(len(rows), np.float32)
    inner, outer = np.empty(network.first.shape[1], np.float32), np.empty(network.second.shape[1], np.float32)
    for index in range(len(rows)):
        _layer(rows[index], network.first, inner)
        _layer(inner, network.second, outer)
        logit = network.output[-1, 0]
        for unit in range(len(outer)):
            logit += outer[unit] * network.output[unit, 0]
        scores[index] = 1 / (1 + np.exp(-max(logit, np.float32(-9))))
    return scores


@step
def _layer(inputs: Array, weights: Array, outputs: Array) -> None:
    for unit in range(len(outputs)):
        outputs[unit] = weights[-1, unit]
    whole = len(inputs) // 4 * 4
    for at in range(0, whole, 4):
        a, b, c, d = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
        for unit in range(len(outputs)):
            outputs[unit] += (a * weights[at, unit] + b * weights[at + 1, unit]) + (
                c * weights[at + 2, unit] + d * weights[at + 3, unit]
            )
    for at in range(whole, len(inputs)):
        for unit in range(len(outputs)):
            outputs[unit] += inputs[at] * weights[at, unit]
    for unit in range(len(outputs)):
        outputs[unit] = max(outputs[unit], np.float32(0))
