"""Which of a table's first rows is its header."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from kephex_es.sources.fields import choose
from kephex_es.sources.options import ReadOptions

HEADER_WITHIN = 50
_LONGEST_NAME = 200
_LONGEST_WORD = 20
"""In bytes, so that a few Chinese characters are prose."""
_FIGURE = re.compile(r"(?!(19|20)\d\d$)[-+$€£]?\d[\d.,:/ -]*$")
"""A number or date that no column is named by, as it may be by a year."""


class Header(NamedTuple):
    known: int
    """How many of id, title and text it has a column for; none without one for text."""
    width: int
    position: int
    rival: int | None = None
    """Where none is known, the position of another row that may be the header."""


class _Kind(Enum):
    WORD = auto()
    FIGURE = auto()
    PROSE = auto()


class _Row:
    def __init__(self, position: int, cells: list[Any], options: ReadOptions) -> None:
        labels = labels_of(cells)
        choice = choose([label for label in labels if len(label) < _LONGEST_NAME], options)
        self.position, self.width = position, width_of(cells)
        self.kinds = {column: _kind(label) for column, label in enumerate(labels) if label}
        self.has_figure = _Kind.FIGURE in self.kinds.values()
        self.texts = [column for column, label in enumerate(labels) if label in choice.texts]
        self.id = labels.index(choice.id) if choice.id in labels else None
        self.known = 1 + (self.id is not None) + (choice.title in labels) if self.texts else 0
        self.is_comment = not self.known and bool(labels) and labels[0].startswith("# ")
        self.has_all_usual_names = self.known == min(self.width, 3) > 1

    def fills(self, columns: set[int]) -> bool:
        """Columns of row labels, on the left, need no names."""
        first = min(self.kinds, default=0)
        is_indexed = len(self.kinds) == self.width - first and (first == 1 or self.known > 0)
        return not self.is_comment and columns.difference(range(first if is_indexed else 0)) <= self.kinds.keys()


def find_header(rows: Sequence[list[Any]], options: ReadOptions) -> Header:
    """The header is the row with the most usual names, and of equals the upper, which loses no row.

    Data may say "review" or "ID" too. So outside the place where a header may stand, only proven names count.
    """
    table = [_Row(position, cells, options) for position, cells in enumerate(rows)]
    if not table:
        return Header(0, 0, 0)
    columns = _columns_in_use(table)
    place = _place(table, columns)

    def merit(row: _Row) -> tuple[int, bool, bool]:
        names = row.known if row.position in place else _proven_names(row, table, place, columns, options)
        if names:
            names_figures = all(_holds(table[row.position + 1 :], column, _Kind.FIGURE) for column in row.texts)
            return names, row.fills(columns), not names_figures
        return (
            (0, row.width > max(columns, default=0), not row.has_figure)
            if row.position in place
            else (-1, False, False)
        )

    best = max(table, key=merit)
    return Header(best.known, best.width, best.position, None if best.known else _rival(best, table))


def _rival(header: _Row, table: list[_Row]) -> int | None:
    for row in table:
        if row.known or (row.position == header.position + 1 and not row.has_figure and _heads_figures(row, table)):
            return row.position
    return None


def _columns_in_use(table: list[_Row]) -> set[int]:
    """Those that are filled in most of the lower rows, which are the least likely to be notes."""
    rows = [row for row in table if len(row.kinds) > 1] or table
    lower = rows[len(rows) // 2 :]
    counts = Counter(column for row in lower for column in row.kinds)
    return {column for column, count in counts.items() if 2 * count > len(lower)}


def _place(table: list[_Row], columns: set[int]) -> range:
    """Where a header may stand: down to the first row with a name for every column.

    If that row is plainly no data, all above it are notes.
    """
    full = [row for row in table if row.fills(columns)][:2] or table[:1]
    named = next((row for row in full if not row.has_figure), None)
    if named is None:
        return range(full[0].position + 1)
    is_no_data = _heads_figures(named, table) or _heads_prose(named, table)
    return range(named.position if is_no_data else 0, named.position + 1)


def _proven_names(row: _Row, table: list[_Row], place: range, columns: set[int], options: ReadOptions) -> int:
    """How many of the usual names of a row that is out of place can be believed."""
    if row.position < place.start:  # its columns prove nothing, as they are those of the row in place too
        return row.known if row.has_all_usual_names or options.text_fields else 0
    if not row.known or row.has_figure:
        return 0
    if row.has_all_usual_names or (options.text_fields and not any(other.known for other in table[: row.position])):
        return row.known
    between, below = table[place.stop : row.position], table[row.position + 1 :]

    def begins(column: int, kind: _Kind) -> bool:
        return _holds(below, column, kind) and all(other.kinds.get(column) is not kind for other in between)

    has_prose = any(begins(column, _Kind.PROSE) for column in row.texts)
    has_ids = row.id is not None and begins(row.id, _Kind.FIGURE)
    is_proven = has_prose or (has_ids and not between)
    return 1 + has_ids if is_proven and row.fills(columns) else 0


def _heads_figures(row: _Row, table: list[_Row]) -> bool:
    below = table[row.position + 1 :]
    return any(kind is _Kind.WORD and _holds(below, column, _Kind.FIGURE) for column, kind in row.kinds.items())


def _heads_prose(row: _Row, table: list[_Row]) -> bool:
    """Whether it has only words, where the rows below have prose."""
    below = table[row.position + 1 :]
    return set(row.kinds.values()) == {_Kind.WORD} and any(_holds(below, column, _Kind.PROSE) for column in row.kinds)


def _holds(rows: list[_Row], column: int, kind: _Kind) -> bool:
    """Whether half of a column's filled cells are of that kind."""
    kinds = [row.kinds[column] for row in rows if column in row.kinds]
    return 2 * kinds.count(kind) >= len(kinds) > 0


def _kind(label: str) -> _Kind:
    if _FIGURE.match(label):
        return _Kind.FIGURE
    return _Kind.PROSE if len(label.encode(errors="replace")) > _LONGEST_WORD or label.count(" ") > 1 else _Kind.WORD


def width_of(cells: list[Any]) -> int:
    """The number of cells up to the last that holds anything."""
    width = len(cells)
    while width and isinstance(cell := cells[width - 1], str) and (not cell or cell.isspace()):
        width -= 1
    return width


def labels_of(cells: list[Any]) -> list[str]:
    return [" ".join(str(cell).replace("\ufeff", "").split()) for cell in cells]
