"""Positions at which linked nodes are near each other and communities keep together."""

from collections.abc import Hashable, Mapping

import networkx as nx
import numpy as np
from numpy.typing import NDArray

_ROUNDS = 60
_BETWEEN_COMMUNITIES = 1.5
"""What being in different communities adds to the distance of two nodes, in links."""


def arrange(network: nx.Graph, community: Mapping[Hashable, int], evenness: float) -> NDArray[np.float64]:
    """A point of the unit square for each node, with the network's longer side along x.

    `evenness`, from 0 to 1, gives up true distances for filling the square.
    """
    if len(network) < 2:
        return np.full((len(network), 2), 0.5)
    distances = _distances(network, np.array([community[node] for node in network]))
    points = _relaxed(_projected(distances), distances)
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    true = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    even = points.argsort(axis=0, kind="stable").argsort(axis=0) / (len(points) - 1)
    return (1 - evenness) * true + evenness * even


def _distances(network: nx.Graph, groups: NDArray[np.int64]) -> NDArray[np.float64]:
    links = nx.floyd_warshall_numpy(network, weight=None)
    links[np.isinf(links)] = max(2, 0.75 * links[np.isfinite(links)].max())
    return links + _BETWEEN_COMMUNITIES * (groups[:, None] != groups)


def _projected(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Classical scaling, shaken a little so that twins can part."""
    squares = distances**2
    products = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares) / 2
    # `eigh` would wake threads that cost more than all of this. The shift makes singular values the eigenvalues.
    shift = np.abs(products).sum(axis=1).max()
    vectors, values, _ = np.linalg.svd(products + shift * np.eye(len(products)))
    points = vectors[:, :2] * np.sqrt(np.abs(values[:2] - shift))
    return points + np.random.default_rng(0).normal(0, 0.05, points.shape)


def _relaxed(points: NDArray[np.float64], distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Stress majorisation, in which short distances count most."""
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1)
    wanted, plane = weights * distances, points[:, 0] + 1j * points[:, 1]
    for _ in range(_ROUNDS):
        gaps = plane[:, None] - plane
        pulls = (gaps * (wanted / np.maximum(np.abs(gaps), 1e-9))).sum(axis=1)
        plane = (solver * pulls).sum(axis=1)  # `@` would wake threads too
    return np.column_stack([plane.real, plane.imag])
