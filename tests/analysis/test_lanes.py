import numba
import numpy as np
import pytest

from kephex_es.analysis import lanes


@numba.njit(boundscheck=True)
def sum_and_leaders(weights, first, second, sums):
    total = lanes.add(lanes.load(weights, first, 16), lanes.load(weights, second, 16))
    lanes.store(sums, 0, total)
    return lanes.highest(total), lanes.at_least(total, 0), lanes.count_bits(lanes.above(total, 0))


@numba.njit
def scaled(rows, factor):
    lanes.prefetch(rows, -(1 << 40))
    lanes.store(rows, 0, lanes.add_scaled(lanes.load(rows, 0, 32), lanes.load(rows, 32, 32), factor))


@pytest.mark.parametrize("seed", range(5))
def test_lanes_compute_what_numpy_does(seed):
    chance, sums = np.random.default_rng(seed), np.zeros(16, np.int16)
    weights = chance.choice(np.array([-128, -1, 0, 1, 127], np.int8), 40)
    expected = weights[3:19].astype(int) + weights[24:]
    found = sum_and_leaders(weights, 3, 24, sums)
    assert sums.tolist() == expected.tolist()
    assert found == (expected.max(), sum(1 << int(at) for at in np.flatnonzero(expected >= 0)), (expected > 0).sum())

    rows = chance.random((2, 32), np.float32)
    expected = rows[0] + rows[1] * 3
    scaled(rows, 3)
    assert rows[0] == pytest.approx(expected)


@pytest.mark.parametrize("at", [-1, 25])
def test_lanes_outside_their_array_are_caught_when_indices_are_checked(at):
    with pytest.raises(IndexError):
        sum_and_leaders(np.zeros(40, np.int8), 0, at, np.zeros(16, np.int16))
