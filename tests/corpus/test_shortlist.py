import numba
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kephex_es.corpus.shortlist import PADDING, fill


@numba.njit
def _fill(items, weights, offered, their_weights):
    fill(items, weights, offered, their_weights)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 6), max_size=30), st.sampled_from([1, 3, 20]), st.integers(1, 100))
def test_the_heaviest_are_kept_in_order_and_the_earlier_wins_a_tie(some, repeats, length):
    offered = some * repeats
    items, weights = np.zeros(length, np.int32), np.zeros(length, np.float32)
    _fill(items, weights, np.arange(len(offered), dtype=np.int32), np.array(offered + [9] * PADDING, np.float32))
    expected = sorted(enumerate(offered), key=lambda pair: -pair[1])[:length]
    assert [pair for pair in zip(items, weights, strict=True) if pair[1]] == expected
