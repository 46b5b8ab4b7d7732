"""Finding each box a free spot near the one it wants."""

import numpy as np

from kephex_es.analysis.kernels import Array

_TURNS = np.arange(20_000)
_SPIRAL = 5 * np.sqrt(_TURNS) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * _TURNS)
_RINGS = np.split(np.column_stack([_SPIRAL.real, _SPIRAL.imag]), 100)


def place(wanted: Array, sizes: Array) -> Array:
    """The centres of boxes of these widths and heights, with no two overlapping. Earlier ones choose first."""
    centres = np.empty_like(wanted)
    for box in range(len(wanted)):
        clearances = (sizes[:box] + sizes[box]) / 2
        for ring in _RINGS:
            spots = wanted[box] + ring
            is_free = (np.abs(spots[:, None] - centres[:box]) >= clearances).any(axis=2).all(axis=1)
            if is_free.any():
                break
        centres[box] = spots[is_free.argmax()]
    return centres
