"""KePhEx trees (Rabby, Azad, Mahmud, Zamli and Rahman 2020), all of one document's in a single array.

A node's cohesiveness μ gains 1 for each candidate that passes through it and loses 1 for each other candidate of its
tree. Updating every node each time would be quadratic, so a node only records its gains and when it was made.
"""

import numpy as np

from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import Array

NODE = np.dtype([("word", "i4"), ("gains", "i4"), ("made", "i4"), ("children", "i4", (4,))])
"""`made` is its tree's number of candidates before it. Two children are on the left and two on the right; 0 is none."""
LEFT, RIGHT = 0, 2


@step
def new_node(nodes: Array, number: int, word: int, made: int) -> None:
    node = nodes[number]
    node.word, node.gains, node.made = word, 0, made
    for place in range(4):
        node.children[place] = 0


@step
def grow(nodes: Array, count: int, root: int, phrase: Array, position: int, frequency: Array) -> int:
    """Feed a candidate, whose word at `position` is the root's, to a tree. Returns the new number of nodes."""
    for side, direction in ((LEFT, -1), (RIGHT, 1)):
        parent, at = root, position + direction
        while 0 <= at < len(phrase):
            child = _child(nodes, parent, side, phrase[at])
            if not child:
                children = nodes[parent].children
                place = side + 1 if children[side] else side
                if children[place] and frequency[nodes[children[side]].word] < frequency[nodes[children[place]].word]:
                    place = side
                new_node(nodes, count, phrase[at], nodes[root].gains)
                child = children[place] = count
                count += 1
            nodes[child].gains += 1
            parent, at = child, at + direction
    nodes[root].gains += 1
    return count


@step
def path(nodes: Array, root: int, phrase: Array, position: int, side: int, mamu: int) -> tuple[int, int]:
    """Follow `phrase` from the root down one side of the pruned tree.

    Returns the depth and summed μ of the path if it reaches a leaf; otherwise -1 and 0.
    """
    direction = -1 if side == LEFT else 1
    node, depth, total = root, 0, 0
    while _survives(nodes, root, nodes[node].children[side], mamu) or _survives(
        nodes, root, nodes[node].children[side + 1], mamu
    ):
        depth += 1
        at = position + direction * depth
        node = _child(nodes, node, side, phrase[at]) if 0 <= at < len(phrase) else 0
        if not _survives(nodes, root, node, mamu):
            return -1, 0
        total += cohesiveness(nodes, root, node)
    return depth, total


@step
def cohesiveness(nodes: Array, root: int, node: int) -> int:
    return int(2 * nodes[node].gains - (nodes[root].gains - nodes[node].made))


@step
def _survives(nodes: Array, root: int, node: int, mamu: int) -> bool:
    return node != 0 and cohesiveness(nodes, root, node) >= mamu


@step
def _child(nodes: Array, parent: int, side: int, word: int) -> int:
    for place in range(side, side + 2):
        child = nodes[parent].children[place]
        if child and nodes[child].word == word:
            return int(child)
    return 0
