"""A KePhEx tree, laid out so that a path reads from left to right as its phrase does."""

from collections.abc import Iterator
from itertools import accumulate, count
from statistics import fmean

import networkx as nx
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path

from kephex_es.pictures.canvas import COLOURS, FAINT, INK, PAPER, QUIET, Canvas, shortened, width_of

_BOX_HEIGHT, _ROW_HEIGHT, _COLUMN_GAP = 50, 74, 60
_WORD_SIZE = 15
_ACCENT, _TINT = COLOURS[0], "#e8ebfb"


def draw_tree(tree: nx.DiGraph) -> Canvas:
    labels = {node: shortened(label) for node, label in tree.nodes(data="label")}
    column = dict(tree.nodes(data="position"))
    widths = dict.fromkeys(sorted(set(column.values())), 0.0)
    for node, label in labels.items():
        widths[column[node]] = max(widths[column[node]], width_of(label, _WORD_SIZE, "bold") + 28, 84)
    lefts = dict(zip(widths, accumulate((width + _COLUMN_GAP for width in widths.values()), initial=0), strict=False))
    rows = _rows(tree)
    middles = {node: (row - min(rows.values())) * _ROW_HEIGHT + _BOX_HEIGHT / 2 for node, row in rows.items()}
    width, height = sum(widths.values()) + _COLUMN_GAP * (len(widths) - 1), max(middles.values()) + _BOX_HEIGHT / 2
    canvas = Canvas(width, height, f"KePhEx tree of “{labels[0]}”", _legend(tree))

    for parent, child in tree.edges:
        first, second = sorted((parent, child), key=column.__getitem__)
        start = lefts[column[first]] + widths[column[first]], middles[first]
        canvas.axes.add_patch(_branch(start, (lefts[column[second]], middles[second]), tree.nodes[child]["kept"]))
    for node, facts in tree.nodes(data=True):
        left, own_width, y, is_kept = lefts[column[node]], widths[column[node]], middles[node], facts["kept"]
        fill, word, figure = (_TINT, INK, _ACCENT) if is_kept else (PAPER, QUIET, QUIET)
        if node == 0 and is_kept:
            fill, word, figure = _ACCENT, PAPER, PAPER
        corner, shape = (left, y - _BOX_HEIGHT / 2), "round,pad=0,rounding_size=10"
        canvas.axes.add_patch(FancyBboxPatch(corner, own_width, _BOX_HEIGHT, shape, fc=fill, **_stroke(is_kept)))
        x = left + own_width / 2
        canvas.write(x, y - 2, labels[node], _WORD_SIZE, word, weight="bold" if is_kept else "normal", va="baseline")
        canvas.write(x, y + 15, f"μ = {facts['mu']}".replace("-", "−"), 11, figure, va="baseline")
    return canvas


def _rows(tree: nx.DiGraph) -> dict[int, float]:
    """Each leaf has its own row and each parent is level with the middle of its children. The root is in row 0."""
    rows = {0: 0.0}

    def settle(nodes: list[int], free: Iterator[int], side: dict[int, float]) -> float:
        for node in sorted(nodes, key=lambda node: -tree.nodes[node]["mu"]):
            side[node] = settle(list(tree[node]), free, side) if tree[node] else next(free)
        return fmean(side[node] for node in nodes)

    for position in (-1, 1):
        if children := [node for node in tree[0] if tree.nodes[node]["position"] == position]:
            side: dict[int, float] = {}
            middle = settle(children, count(), side)
            rows |= {node: row - middle for node, row in side.items()}
    return rows


def _branch(start: tuple[float, float], end: tuple[float, float], is_kept: bool) -> PathPatch:
    half = (start[0] + end[0]) / 2
    curve = Path([start, (half, start[1]), (half, end[1]), end], [Path.MOVETO, *[Path.CURVE4] * 3])
    return PathPatch(curve, fill=False, **_stroke(is_kept))


def _stroke(is_kept: bool) -> dict:
    return {"ec": _ACCENT, "lw": 1.6} if is_kept else {"ec": FAINT, "lw": 1.1, "ls": (0, (4, 3))}


def _legend(tree: nx.DiGraph) -> str:
    facts = tree.graph
    return (
        f"In “{shortened(facts['title'] or facts['document'], 70)}”, with lsaf {facts['lsaf']}.\n"
        f"μ is cohesiveness. Dashed words are pruned: they, or a parent, are below mamu {facts['mamu']}."
    )
