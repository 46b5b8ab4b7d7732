"""What CSV files and spreadsheets share: finding the header, and naming each row's cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from kephex_es.documents import Reject
from kephex_es.sources.fields import choose
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.records import MissingFieldError, Row
from kephex_es.sources.streams import Input

Line = tuple[str, list[Any]] | Reject
"""A row's cells, after its origin. An empty cell is an empty string."""

HEADER_WITHIN = 50
_LONGEST_VALUE = 20
"""In bytes, so that a few Chinese characters are prose."""
_FIGURE = re.compile(r"(?!(19|20)\d\d$)[-+$€£]?\d[\d.,:/ -]*$")
"""A number or date that no column is named by, as it may be by a year."""
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[][^\d]{1,20}[)\]]|[$€£¥%]|°[CF]|[kcm]?[gm]|USD|EUR|GBP")


class Header(NamedTuple):
    known: int
    """How many of id, title and text it has a column for; none without one for text."""
    width: int
    position: int


def find_header(rows: Sequence[list[Any]], options: ReadOptions) -> Header:
    """A header is wider than the titles and notes above it, or has several usual names, or heads prose.

    A row of data that says "article" or "ID" does none of that.
    """
    best, most, widest = Header(0, 0, 0), (-1, False, False), 0
    widths = list(map(_width, rows))
    for position, (cells, width) in enumerate(zip(rows, widths, strict=True)):
        labels, known = _labels(cells[:width]), _known(cells, options)
        is_wider = min(width, max(filter(None, widths[position + 1 :]), default=width)) > widest
        has_prose = bool(known) and _has_prose(labels, [*rows[:position], *rows[position + 1 :]], options)
        is_under_a_note = position == 1 and not best.known
        is_surely_names = known == 3 or (known == 2 and (width == 2 or is_under_a_note))
        is_labelled = is_surely_names or (has_prose and (width > 1 or widest == 1))
        merit = known, width > 1, has_prose or known > 1
        if (is_wider or (is_labelled and not any(map(_FIGURE.match, labels)))) and merit > most:
            best, most = Header(known, width, position), merit
        widest = max(widest, width)
    return best


def _has_prose(labels: list[str], rows: Sequence[list[Any]], options: ReadOptions) -> bool:
    """Whether a column that is labelled as text holds more than words and numbers, in half of its filled cells."""
    names = choose(labels, options).texts
    for column in (column for column, label in enumerate(labels) if label in names):
        filled = [cell for row in rows if column < len(row) and (cell := str(row[column]).strip())]
        if 2 * sum(len(cell.encode()) > _LONGEST_VALUE or cell.count(" ") > 1 for cell in filled) >= len(filled) > 0:
            return True
    return False


def records(lines: Iterable[Line], source: Input) -> Iterator[Row]:
    options = source.options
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
    columns = _Columns(top[1], source)
    if not header.known:
        raise MissingFieldError.among(columns.names, "text", options)
    if header.position:
        source.notify(f"Took {top[0]} for the header, and skipped the rows above it.")
    for position, line in enumerate(chain(head[header.position + 1 :], lines)):
        if row := line if isinstance(line, Reject) else columns.row(*line, is_first=position == 0):
            yield row


class _Columns:
    def __init__(self, header: list[Any], source: Input) -> None:
        self._options, self._notify = source.options, source.notify
        self._name(header)

    def _name(self, header: list[Any]) -> None:
        self._labels = _labels(header)
        self.names = _distinct(self._labels)
        self._unnamed = [name for name, label in zip(self.names, self._labels, strict=True) if not label]
        self._choice = choose(self.names, self._options)
        self._text = min((at for at, name in enumerate(self.names) if name in self._choice.texts), default=0)
        self._fewest = 1 + max(self._text, self.names.index(self._choice.id) if self._choice.id in self.names else 0)

    def row(self, origin: str, cells: list[Any], is_first: bool) -> Row | None:
        """None for a row that is part of the table's layout."""
        width = len(self.names)
        if len(cells) != width:
            if len(cells) < self._fewest or _width(cells) > width:
                return Reject(origin, _misfit(len(cells), width), cells)
            cells = cells[:width] + [""] * (width - len(cells))
        text = cells[self._text]
        if type(text) is str and text.strip() in self._labels and sorted(_labels(cells)) == sorted(self._labels):
            self._name(cells)  # the header again, where two exports were joined
            return None
        record = dict(zip(self.names, cells, strict=False))
        for name in self._unnamed:
            if record[name] == "":
                del record[name]
        if text == "" and (kind := self._kind_of_layout(record, is_first)):
            self._notify(f"Skipped {origin}, a row of {kind}.")
            return None
        return origin, record

    def _kind_of_layout(self, record: dict[str, Any], is_first: bool) -> str | None:
        if any(record.get(name) for name in self._choice.texts):
            return None
        filled = [str(cell).strip() for cell in record.values() if cell != ""]
        if _TOTAL.fullmatch(filled[0]):
            return "totals"
        return "units" if is_first and all(map(_UNIT.fullmatch, filled)) else None


def _misfit(cells: int, columns: int) -> str:
    return f"the header has {columns} cells and this row {cells}; quote cells that hold separators or line breaks"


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
