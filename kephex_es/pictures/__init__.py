"""Pictures of what the two methods build: the word network, its spanning tree, and one word's KePhEx tree.

Each is a networkx graph first, which `save` draws or exports.
"""

from kephex_es.pictures.files import check_format, save
from kephex_es.pictures.word_network import word_network
from kephex_es.pictures.word_tree import word_tree

__all__ = ["check_format", "save", "word_network", "word_tree"]
