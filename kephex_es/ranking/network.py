"""The small neural network that turns a candidate's signals into the chance that it is a keyphrase."""

import io
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import Array, kernel, step
from kephex_es.errors import UsageError
from kephex_es.ranking.signals import SIGNALS

SHIPPED = Path(__file__).with_name("blend.npz")
FORMAT = 1


class Network(NamedTuple):
    """Two rectified layers and a logistic output. Each matrix has its biases as a last row."""

    first: Array
    second: Array
    output: Array

    def to_bytes(self) -> bytes:
        archive = io.BytesIO()
        np.savez(archive, format=FORMAT, signals=SIGNALS, **self._asdict())
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """Inputs are matched by name, so a model keeps working when later releases compute more signals."""
        try:
            with np.load(io.BytesIO(stored)) as arrays:
                version, names, layers = (
                    int(arrays["format"]),
                    arrays["signals"].tolist(),
                    [arrays[n] for n in cls._fields],
                )
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise UsageError("The model is not a file that `kephex train` made.") from error
        if version > FORMAT or not set(names) <= set(SIGNALS):
            raise UsageError("The model was made by a newer release. Upgrade kephex-es.")
        first = np.zeros((len(SIGNALS) + 1, layers[0].shape[1]), np.float32)
        first[[*map(SIGNALS.index, names), -1]] = layers[0]
        return cls(first, *(np.ascontiguousarray(layer, np.float32) for layer in layers[1:]))


@lru_cache(4)
def load(model: bytes | None) -> Network:
    return Network.from_bytes(model or SHIPPED.read_bytes())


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
