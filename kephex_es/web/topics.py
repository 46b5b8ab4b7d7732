"""A phrase map, made ready to draw."""

from dataclasses import dataclass

import networkx as nx

from kephex_es.networks import arrange, communities
from kephex_es.queries import Link, PhraseMap

_EVENNESS = 0.6
_ENOUGH = 10
"""With this many phrases that recur, those of a single document are left out: only their spelling put them first."""


@dataclass(frozen=True, slots=True)
class Topic:
    """A keyphrase on the map. `x` and `y` are from 0 to 1, and communities count from 0, the largest first."""

    phrase: str
    count: int
    community: int
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Topics:
    """The leading keyphrases of a selection of `total` documents."""

    total: int
    phrases: list[Topic]
    links: list[Link]


def topics_of(found: PhraseMap) -> Topics:
    recurring = [facet for facet in found.phrases if facet.count > 1]
    facets = recurring if len(recurring) >= _ENOUGH else found.phrases
    network = nx.Graph()
    network.add_nodes_from(facet.phrase for facet in facets)
    links = [link for link in found.links if link.source in network and link.target in network]
    network.add_weighted_edges_from((link.source, link.target, max(link.strength, 1e-4)) for link in links)
    community = communities(network)
    points = arrange(network, community, _EVENNESS).round(3).tolist()
    topics = [
        Topic(facet.phrase, facet.count, community[facet.phrase], *point)
        for facet, point in zip(facets, points, strict=True)
    ]
    return Topics(found.total, topics, links)
