"""``kephex graph``: pictures of the word network and of KePhEx trees."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from kephex_es.cli import extras, output
from kephex_es.cli.intake import intake
from kephex_es.cli.reading import Reading, Sources
from kephex_es.cli.settings import Choices, Workers
from kephex_es.documents import Document
from kephex_es.errors import NotFoundError, UsageError
from kephex_es.settings import Settings


def graph(
    sources: Sources,
    reading: Reading,
    choices: Choices,
    destination: Annotated[
        Path, Option("--output", "-o", dir_okay=False, help="A name that ends in .svg, .png or .graphml.")
    ],
    size: Annotated[int, Option("--size", "-n", min=2, metavar="N", help="Words in the network.")] = 70,
    spanning_tree: Annotated[bool, Option("--spanning-tree", help="Keep only the network's spanning tree.")] = False,
    word: Annotated[str | None, Option(metavar="NOUN", help="Draw this word's KePhEx tree instead.")] = None,
    only: Annotated[str | None, Option("--id", metavar="ID", help="Use only the document with this id.")] = None,
    workers: Workers = None,
) -> None:
    """Draw the word network, its spanning tree, or one word's KePhEx tree. Needs no server."""
    from kephex_es import exports, pictures

    if spanning_tree and word is not None:
        raise UsageError("--spanning-tree and --word ask for different pictures. Give one of them.")
    if pictures.check_format(destination, size) != "graphml":
        extras.require("graph")
    if not destination.parent.is_dir():
        raise UsageError(f"There is no folder {destination.parent} to write {destination.name} in.")
    exports.check_not_an_input(destination, sources)
    settings = choices.over(Settings())
    with intake(sources, reading) as read:
        documents = read if only is None else _with_id(read, only)
        if word is None:
            found = pictures.word_network(documents, settings, size=size, spanning_tree=spanning_tree, workers=workers)
        else:
            found = pictures.word_tree(documents, word, settings, workers=workers)
        pictures.save(found, destination)
        origin = "" if word is None else f" from document {found.graph['document']}"
        output.say(
            f"Wrote {destination}: a {found.graph['kind']} of {len(found):,} word{'s' * (len(found) > 1)}{origin}."
        )


def _with_id(documents: Iterable[Document], id: str) -> list[Document]:
    if found := [document for document in documents if document.id == id]:
        return found[-1:]
    raise NotFoundError(f"No document has the id {id!r}. kephex extract lists the ids.")
