"""What CSV files and spreadsheets share: finding the header, and naming each row's cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from kephex_es.documents import Reject
from kephex_es.sources.fields import choose
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.records import MissingFieldError, Row

Line = tuple[str, list[Any]] | Reject
"""A row's cells, after its origin. An empty cell is an empty string."""

HEADER_WITHIN = 50


class Header(NamedTuple):
    known: int
    """How many of id, title and text it has a column for; none without one for text."""
    width: int
    position: int


def find_header(rows: Sequence[list[Any]], options: ReadOptions) -> Header:
    """Titles and notes above a header are narrower than it is, which a row of data that says "article" is not."""
    candidates, widest = [], 0
    for position, cells in enumerate(rows):
        width, known = _width(cells), _known(cells, options)
        if width > widest or known > 1:
            candidates.append(Header(known, width, position))
        widest = max(widest, width)
    return max(candidates, key=lambda header: (header.known, header.width > 1), default=Header(0, 0, 0))


def records(lines: Iterable[Line], options: ReadOptions) -> Iterator[Row]:
    lines = (line for line in lines if isinstance(line, Reject) or _width(line[1]))
    head = list(islice(lines, HEADER_WITHIN))
    if not head:
        return
    header = find_header([[] if isinstance(line, Reject) else line[1] for line in head], options)
    top = head[header.position]
    if header.known < 2:  # then a row above that could not be read may be the real header
        top = next((line for line in head[: header.position] if isinstance(line, Reject)), top)
    if isinstance(top, Reject):
        raise BadRecordError(top.reason)
    labels = _labels(top[1][: header.width])
    names, width = _distinct(labels), header.width
    unnamed = [name for name, label in zip(names, labels, strict=True) if not label]
    if not header.known:
        raise MissingFieldError.among(names, "text", options)
    needed = min(names.index(name) for name in choose(names, options).texts if name in names) + 1
    for line in chain(head[header.position + 1 :], lines):
        if isinstance(line, Reject):
            yield line
            continue
        origin, cells = line
        if len(cells) != width:
            if len(cells) < needed or _width(cells) > max(width, len(top[1])):
                yield Reject(origin, _misfit(len(cells), width), cells)
                continue
            if _width(cells) > width:  # under header cells that are empty
                extra = {f"column {at}": cell for at, cell in enumerate(cells[width:], width + 1) if cell != ""}
                yield origin, extra | dict(zip(names, cells, strict=False))
                continue
            cells = cells[:width] + [""] * (width - len(cells))
        if str(cells[-1]).strip() == labels[-1] and _labels(cells) == labels:  # where two exports were joined
            continue
        record = dict(zip(names, cells, strict=False))
        for name in unnamed:
            if record[name] == "":
                del record[name]
        yield origin, record


def _misfit(cells: int, columns: int) -> str:
    return f"it has {cells} cells but the header has {columns}; put quotes around cells with separators or line breaks"


def _width(cells: list[Any]) -> int:
    """The number of cells up to the last that holds anything."""
    width = len(cells)
    while width and isinstance(cell := cells[width - 1], str) and (not cell or cell.isspace()):
        width -= 1
    return width


def _known(cells: list[Any], options: ReadOptions) -> int:
    labels = [label for label in _labels(cells) if len(label) < 200]
    choice = choose(labels, options)
    return any(name in labels for name in choice.texts) and 1 + (choice.id in labels) + (choice.title in labels)


def _labels(cells: list[Any]) -> list[str]:
    return [" ".join(str(cell).replace("\ufeff", "").split()) for cell in cells]


def _distinct(labels: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, label in enumerate(labels, 1):
        name = label or f"column {position}"
        while name in names:
            name = f"{name} (column {position})"
        names[name] = None
    return list(names)
