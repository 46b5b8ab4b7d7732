"""Sixteen scores below 2¹⁵ in four 64-bit words, added and compared four at a time and without a branch."""

from typing import Any

import numpy as np

from kephex_es.analysis.kernels import Array, step

Scores = tuple[Any, Any, Any, Any]

_ONES, _LANE, _GATHER = map(np.uint64, (0x0001_0001_0001_0001, 0xFFFF, 0x0001_0002_0004_0008))
_SIGN = np.uint64(15)
_HIGHEST_BIT = (np.frexp(np.arange(1 << 16))[1] - 1).astype(np.int8)


@step
def row(rows: Array, index: int) -> Scores:
    at = np.uint64(index)
    return rows[at, 0], rows[at, 1], rows[at, 2], rows[at, 3]


@step
def add(scores: Scores, rows: Array, index: int) -> Scores:
    other = row(rows, index)
    return scores[0] + other[0], scores[1] + other[1], scores[2] + other[2], scores[3] + other[3]


@step
def leader(scores: Scores, margin: int) -> tuple[int, bool]:
    """Which score is highest, if no other is within `margin` of it; otherwise the last of the close ones, and True."""
    top = _larger(_larger(scores[0], scores[1]), _larger(scores[2], scores[3]))
    top = _larger(top, top >> np.uint64(32))
    bar = ((_larger(top, top >> np.uint64(16)) & _LANE) - np.uint64(margin)) * _ONES
    close: Any = np.int64(0)
    for word in range(4):
        close |= np.int64(_at_least(scores[word], bar) * _GATHER >> np.uint64(48) & np.uint64(15)) << 4 * word
    return _HIGHEST_BIT[close], close & (close - 1) != 0


@step
def _at_least(left: Any, right: Any) -> Any:
    """A 1 in each lane where `left` is not below `right`."""
    return ((left | _ONES << _SIGN) - right) >> _SIGN & _ONES


@step
def _larger(left: Any, right: Any) -> Any:
    return right ^ ((left ^ right) & _at_least(left, right) * _LANE)
