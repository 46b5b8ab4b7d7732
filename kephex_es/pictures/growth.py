"""TeKET's first two steps for one document, stopping while its trees still stand."""

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array, capacity, kernel
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.spellings import SINGLE
from kephex_es.analysis.tagger import ADJECTIVE, NAME
from kephex_es.ranking.kephex_tree import NODE
from kephex_es.ranking.teket import LONGEST, _candidates, _grow_trees


def grown_trees(batch: Batch, stem: Array, lsaf: int) -> tuple[Array, Array]:
    """The nodes of all trees of the batch's only document, and for each stem its root among them, or 0."""
    tokens = batch.tokens
    usable = (tokens.role & CONTENT != 0) & (batch.forms.shape[tokens.spelling] & SINGLE == 0)
    kinds = (usable * ((tokens.tag <= NAME) + 2 * (tokens.tag == ADJECTIVE))).astype(np.uint8)
    stems = stem[tokens.word]
    nodes, roots = np.empty((LONGEST + 1) * len(stems) + 1, NODE), np.zeros(len(stem), np.int32)
    _grow(stems, kinds, tokens.role, lsaf, np.bincount(stems, minlength=len(stem)), roots, nodes)
    return nodes.view(np.recarray), roots


@kernel
def _grow(stems: Array, kinds: Array, role: Array, lsaf: int, frequency: Array, roots: Array, nodes: Array) -> None:
    end = len(stems)
    table, numbers = np.zeros(capacity(end), np.uint64), np.empty(capacity(end), np.int32)
    distinct, sequence = np.empty((end, 3), np.int32), np.empty(end, np.int32)
    kept, seen = _candidates(stems, kinds, role, 0, end, table, numbers, distinct, sequence)
    _grow_trees(stems, kinds, distinct[:kept], sequence[:seen], lsaf, frequency, roots, nodes)
