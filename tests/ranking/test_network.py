import numpy as np
import pytest

from kephex_es.ranking import model
from kephex_es.ranking.network import predict
from kephex_es.ranking.signals import SIGNALS


@pytest.mark.parametrize("count", [0, 1, 2, 7])
def test_scores_are_those_of_matrix_algebra_and_do_not_depend_on_other_rows(count):
    network = model.load(None).network
    rows = np.random.default_rng(count).random((count, len(SIGNALS)), np.float32)
    units = rows
    for layer in (network.first, network.second):
        units = np.maximum(units @ layer[:-1] + layer[-1], 0)
    logits = np.maximum(units @ network.output[:-1, 0] + network.output[-1, 0], -9)
    scores = predict(network, rows).tolist()
    assert scores == pytest.approx((1 / (1 + np.exp(-logits))).tolist(), rel=1e-3)
    assert scores == [predict(network, row[None])[0] for row in rows]
