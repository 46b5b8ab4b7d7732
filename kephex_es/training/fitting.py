"""Fitting the network to examples, by Adam on the cross-entropy."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.ranking.network import WIDTHS, Network
from kephex_es.training.examples import Examples


@dataclass(frozen=True)
class Recipe:
    steps: int = 3000
    rows_a_step: int = 512
    rate: float = 0.004
    decay: float = 0.1
    """How fast weights shrink towards those that fitting started from, or towards zero."""
    dropout: float = 0.1
    seed: int = 0


def fit(examples: Examples, weights: Array, recipe: Recipe, start: Network | None = None) -> Network:
    """A network for `examples`, each row of which is drawn in proportion to its entry in `weights`."""
    random = np.random.default_rng(recipe.seed)
    sample = examples.signals[random.integers(len(weights), size=50_000)]
    centre, scale = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.1)
    if start:
        layers = [np.vstack([start.first[:-1] * scale[:, None], start.first[-1] + centre @ start.first[:-1]])]
        layers += [start.second.copy(), start.output.copy()]
    else:
        sizes = (len(centre), *WIDTHS, 1)
        layers = [
            random.normal(0, size**-0.5, (size + 1, following)).astype(np.float32)
            for size, following in pairwise(sizes)
        ]
        layers[-1][-1] = -2
    anchors = [layer * bool(start) for layer in layers]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))

    # Right rows are few, so they are drawn more often and count for less.
    boost = np.where(examples.is_right, 3.0, 1.0)
    chances = np.cumsum(weights * boost)
    for step in range(1, recipe.steps + 1):
        rows = np.searchsorted(chances, random.random(recipe.rows_a_step) * chances[-1])
        inputs = (examples.signals[rows] - centre) / scale
        gradients = _gradients(layers, inputs, examples.is_right[rows], 1 / boost[rows], recipe.dropout, random)
        rate = recipe.rate * min(step / 50, 1 - step / (recipe.steps + 1))
        for layer, gradient, mean, square, anchor in zip(layers, gradients, means, squares, anchors, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)
            layer[:-1] -= rate * recipe.decay * (layer - anchor)[:-1]
    first = layers[0][:-1] / scale[:, None]
    return Network(np.vstack([first, layers[0][-1] - centre @ first]), layers[1], layers[2])


def _gradients(
    layers: list[Array], inputs: Array, is_right: Array, weights: Array, dropout: float, random: np.random.Generator
) -> list[Array]:
    kept = (random.random((len(inputs), layers[0].shape[1]), np.float32) >= dropout) / np.float32(1 - dropout)
    inner = np.maximum(inputs @ layers[0][:-1] + layers[0][-1], 0) * kept
    outer = np.maximum(inner @ layers[1][:-1] + layers[1][-1], 0)
    logits = outer @ layers[2][:-1] + layers[2][-1]
    at_output = ((0.5 + np.tanh(logits / 2) / 2 - is_right[:, None]) * weights[:, None] / len(inputs)).astype(
        np.float32
    )
    at_outer = at_output @ layers[2][:-1].T * (outer > 0)
    at_inner = at_outer @ layers[1][:-1].T * (inner > 0) * kept
    pairs = ((inputs, at_inner), (inner, at_outer), (outer, at_output))
    return [np.vstack([below.T @ errors, errors.sum(axis=0)]) for below, errors in pairs]
