"""A word network or its spanning tree: size by PageRank, colour by community."""

import math

import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle

from kephex_es.networks import arrange
from kephex_es.pictures.canvas import COLOURS, FAINT, PAPER, Canvas, shortened, width_of
from kephex_es.pictures.placement import place

_EDGES_EACH = 3
_AREA_A_WORD = 9_000
_PROPORTIONS = 1.5
_EVENNESS = 0.5
_GAP = 9
_BACKING = {"facecolor": PAPER, "edgecolor": "none", "alpha": 0.8, "boxstyle": "round,pad=0.08"}


def draw_network(network: nx.Graph) -> Canvas:
    is_tree = network.graph["kind"] == "spanning tree"
    shown = network if is_tree else _strongest(network)
    community = dict(network.nodes(data="community"))
    colours = {word: COLOURS[number] if number < len(COLOURS) else FAINT for word, number in community.items()}
    labels = [shortened(label) for _, label in network.nodes(data="label")]
    shares = np.array([rank for _, rank in network.nodes(data="pagerank")])
    shares = np.sqrt(shares / shares.max())
    radii, sizes = 2 + 20 * shares, 9 + 7 * shares

    widths = np.maximum(list(map(width_of, labels, sizes, strict=True)), 2 * radii)
    boxes = np.column_stack([widths, 2 * radii + sizes]) + _GAP
    height = math.sqrt(_AREA_A_WORD * len(network) / _PROPORTIONS)
    centres = place(arrange(shown, community, _EVENNESS) * (_PROPORTIONS * height, height), boxes)
    centres -= (centres - boxes / 2).min(axis=0)
    width, height = (centres + boxes / 2).max(axis=0)
    canvas = Canvas(width, height, network.graph["kind"].capitalize(), _legend(network, is_tree))

    dots = {word: (x, y - size / 2 - 1) for word, (x, y), size in zip(network, centres, sizes, strict=True)}
    canvas.axes.add_collection(_lines(shown, dots, colours), autolim=False)
    for (word, (x, y)), label, radius, size in zip(dots.items(), labels, radii, sizes, strict=True):
        canvas.axes.add_patch(Circle((x, y), radius, facecolor=colours[word], edgecolor=PAPER, lw=1.2, zorder=2))
        canvas.write(x, y + radius + size / 2 + 3, label, size, bbox=_BACKING)
    return canvas


def _strongest(network: nx.Graph) -> nx.Graph:
    """Frequent words nearly all meet somewhere, and drawing every edge would hide the ones that matter."""
    thinned = nx.create_empty_copy(network)
    for word in network:
        edges = sorted(network.edges(word, data=True), key=lambda edge: -edge[2]["weight"])
        thinned.add_edges_from(edges[:_EDGES_EACH])
    return thinned


def _lines(network: nx.Graph, dots: dict[str, tuple[float, float]], colours: dict[str, str]) -> LineCollection:
    edges = list(network.edges(data="weight"))
    heaviest = max(weight for *_, weight in edges)
    return LineCollection(
        [(dots[first], dots[second]) for first, second, _ in edges],
        linewidths=[0.8 + 4 * math.sqrt(weight / heaviest) for *_, weight in edges],
        colors=[to_rgba(colours[a] if colours[a] == colours[b] else FAINT, 0.45) for a, b, _ in edges],
        zorder=1,
    )


def _legend(network: nx.Graph, is_tree: bool) -> str:
    documents = network.graph["documents"]
    edges = "the strongest that keep them connected" if is_tree else f"each word's {_EDGES_EACH} strongest"
    return (
        f"The {len(network)} leading words of {documents:,} document{'s' * (documents != 1)}. "
        f"Size shows PageRank, and colour shows community.\nLines join words that stand side by side: {edges}."
    )
