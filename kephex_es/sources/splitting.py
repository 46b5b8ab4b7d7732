"""Cutting a large file into pieces that workers can read apart."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from kephex_es.pipeline.reporting import silence
from kephex_es.sources import formats
from kephex_es.sources.files import FilePart
from kephex_es.sources.ids import ContentIds
from kephex_es.sources.limits import FAILURES
from kephex_es.sources.records import Assembler, Row
from kephex_es.sources.streams import Input, open_input


def split(part: FilePart, size: int) -> Iterator[FilePart]:
    pieces = _pieces(part, size)
    if len(pieces) < 2:
        yield part
        return
    before: Counter[str] = Counter()
    for piece in (replace(part, piece=piece, named=False) for piece in pieces):
        # Identical records without ids are numbered through the file, so each piece is told of the earlier ones.
        made = ContentIds()
        if not part.options.id_field:
            for _ in piece.read(silence, made):
                pass
        yield replace(piece, twins={key: before[key] for key in made.counts if key in before})
        before.update(made.counts)


def _pieces(part: FilePart, size: int) -> list[Callable[[Input], Iterator[Row]]]:
    """None for a file that fails as a whole, since reading it whole reports that."""
    try:
        if part.path.stat().st_size <= size:
            return []
        with part.path.open("rb") as file:
            source = open_input(part.name, file, part.options, silence, part.path)
            chosen = formats.of(source)
            if not (source.path and chosen and hasattr(chosen.reader(), "pieces")):
                return []
            Assembler(part.options, silence, ContentIds()).checked(chosen.reader().rows(source))
            return chosen.reader().pieces(source, size)
    except FAILURES:
        return []
