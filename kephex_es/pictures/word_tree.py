"""One word's KePhEx tree, read out of the nodes that TeKET grew for a document."""

from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx
import numpy as np

from kephex_es import languages
from kephex_es.analysis import Batch, analyse
from kephex_es.analysis.kernels import Array
from kephex_es.documents import Document
from kephex_es.errors import NotFoundError, UsageError
from kephex_es.pictures.spellings import usual_spellings
from kephex_es.pipeline import batches, ordered_map
from kephex_es.ranking import teket
from kephex_es.ranking.kephex_tree import RIGHT, cohesiveness
from kephex_es.settings import Settings

_DOCUMENTS_TRIED = 20


def word_tree(
    documents: Iterable[Document], word: str, settings: Settings | None = None, *, workers: int | None = None
) -> nx.DiGraph:
    """The tree of `word` in the document that uses it most, among those where it has one.

    A node has a `label`, its cohesiveness `mu`, a `position` in words from the root (negative on the left), and
    whether it is `kept` by pruning. The root is node 0.
    """
    if len(word.split()) != 1:
        raise UsageError(f"A KePhEx tree grows from one word, and {word!r} is not one. Choose a noun.")
    chosen = settings or Settings()
    users = _main_users(documents, word, chosen, workers)
    if not users:
        raise NotFoundError(f"The word {word!r} is not in the text.")
    for document in users:
        if tree := _tree_in(document, word, chosen):
            return tree
    advice = " Try --lsaf 1, which keeps rare phrases." if chosen.lsaf != 1 else ""
    raise NotFoundError(f"{word!r} has no KePhEx tree here, since it is a noun in no candidate phrase.{advice}")


def _is_word(batch: Batch, word: str) -> Array:
    forms = languages.identities(word, set(batch.languages))
    return np.array([text in forms for text in batch.word_texts], bool)


def _main_users(documents: Iterable[Document], word: str, settings: Settings, workers: int | None) -> list[Document]:
    def uses(part: list[Document]) -> list[tuple[int, Document]]:
        batch = analyse(part, settings)
        is_use = _is_word(batch, word)[batch.tokens.word]
        counts = [int(is_use[first:end].sum()) for first, _, end in batch.tokens.bounds]
        return [pair for pair in zip(counts, part, strict=True) if pair[0]]

    best: list[tuple[int, Document]] = []
    for found in ordered_map(uses, batches(documents, workers), workers):
        best = sorted(best + found, key=lambda pair: (-pair[0], pair[1].id))[:_DOCUMENTS_TRIED]
    return [document for _, document in best]


def _tree_in(document: Document, word: str, settings: Settings) -> nx.DiGraph | None:
    batch = analyse([document], settings)
    stem = teket.stems(batch)
    lsaf, mamu = (int(own[0]) for own in teket.thresholds(np.ptp(batch.tokens.bounds, axis=1), settings))
    nodes, roots = teket.trees(batch, stem, settings)
    root = int(roots[stem[_is_word(batch, word)]].max(initial=0))
    if not root:
        return None
    labels = usual_spellings([(batch, stem)])
    tree = nx.DiGraph(kind="KePhEx tree", document=document.id, title=document.title, lsaf=lsaf, mamu=mamu)

    def add(node: int, position: int, is_reachable: bool) -> int:
        number, mu = len(tree), cohesiveness.py_func(nodes, root, node)  # type: ignore[attr-defined]
        kept = is_reachable and mu >= mamu
        tree.add_node(number, label=labels[nodes[node].word], mu=mu, position=position, kept=kept)
        for child, direction in _children(nodes[node]):
            tree.add_edge(number, add(child, position + direction, kept))
        return number

    add(root, 0, True)
    return tree


def _children(node: Any) -> Iterator[tuple[int, int]]:
    return ((int(child), -1 if place < RIGHT else 1) for place, child in enumerate(node.children) if child)
