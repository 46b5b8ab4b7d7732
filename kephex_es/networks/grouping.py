"""Communities: groups of nodes that are more tightly linked to each other than to the rest."""

from collections.abc import Hashable

import networkx as nx


def communities(network: nx.Graph) -> dict[Hashable, int]:
    """Each node's community by the Louvain method, numbered from 0 with the largest first."""
    # Sets of strings would be walked in an order that changes from run to run.
    numbered, nodes = nx.convert_node_labels_to_integers(network), list(network)
    groups = sorted(nx.community.louvain_communities(numbered, seed=0), key=lambda group: (-len(group), min(group)))
    return {nodes[member]: number for number, group in enumerate(groups) for member in group}
