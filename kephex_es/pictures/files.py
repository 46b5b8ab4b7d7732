"""Writing a graph in the format that a file's name asks for."""

import io
import re
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx

from kephex_es import exports
from kephex_es.errors import UsageError

MOST_DRAWN = 400
"""Words. More cannot be read on one sheet."""

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_format(path: Path, size: int = 0) -> str:
    """The format of a file of this name, which must be able to hold `size` words."""
    format = path.suffix.lower().removeprefix(".")
    if format not in ("svg", "png", "graphml"):
        raise UsageError(f"The name {path.name!r} does not say what to write. End it in .svg, .png or .graphml.")
    if format != "graphml" and size > MOST_DRAWN:
        raise UsageError(f"A picture holds {MOST_DRAWN} words at most, not {size:,}. For more, write .graphml.")
    return format


def save(graph: nx.Graph, path: str | PathLike[str]) -> None:
    """Write what `word_network` or `word_tree` returned. SVG and PNG need the `graph` extra."""
    format, graph = check_format(Path(path), len(graph)), graph.copy()
    for facts in (graph.graph, *graph.nodes.values()):
        facts.update({name: _writable(value) for name, value in facts.items()})
    exports.save(Path(path), [_graphml(graph) if format == "graphml" else _picture(graph, format)])


def _writable(value: Any) -> Any:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value


def _graphml(graph: nx.Graph) -> bytes:
    file = io.BytesIO()
    nx.write_graphml_xml(graph, file)
    return file.getvalue()


def _picture(graph: nx.Graph, format: str) -> bytes:
    from kephex_es.pictures.network_drawing import draw_network
    from kephex_es.pictures.tree_drawing import draw_tree

    return (draw_tree(graph) if graph.is_directed() else draw_network(graph)).render(format)
