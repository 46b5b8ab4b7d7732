import networkx as nx
import numpy as np
import pytest

from kephex_es.networks import arrange, communities


def test_cliques_are_communities_that_lie_apart():
    network = nx.relabel_nodes(nx.ring_of_cliques(4, 5), str)
    community = communities(network)
    assert [community[str(node)] for node in range(20)] == [node // 5 for node in range(20)]
    points = arrange(network, community, 0).reshape(4, 5, 2)
    distances = np.linalg.norm(points[:, :, None] - points.mean(axis=1), axis=3)
    assert (distances.argmin(axis=2) == np.arange(4)[:, None]).all()


@pytest.mark.parametrize("seed", range(30))
def test_any_network_gets_distinct_points_of_the_unit_square(seed):
    network = nx.gnp_random_graph(seed // 2, [0, 0.15, 1][seed % 3], seed)
    points = arrange(network, communities(network), 0.5)
    assert ((points >= 0) & (points <= 1)).all()
    assert len(set(map(tuple, points))) == len(network)
