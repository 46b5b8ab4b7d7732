"""Which of a table's first rows is its header."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from kephex_es.sources.fields import choose, fold
from kephex_es.sources.options import ReadOptions

HEADER_WITHIN = 50
_LONGEST_NAME = 200
_LONGEST_WORD = 20
"""In bytes, so that a few Chinese characters are prose."""
_FIGURE = re.compile(r"(?!(19|20)\d\d$)[-+$€£]?\d[\d.,:/ -]*$")
"""A number or date that no column is named by, as it may be by a year."""
_COMMENT = re.compile("# (?!of )")
_NOTE_KEYS = ("description", "summary")
"""Usual names for text that are as usual above a table."""
_OPEN_QUESTION = "Open-Ended Response"
_CLOSED_QUESTIONS = {"Response", "Other (please specify)"}
"""SurveyMonkey's subheadings. These two may be answers as well."""
_LINES_UNDER_TITLE = 3


class Header(NamedTuple):
    known: int
    """How many of id, title and text it has a column for; none without one for text."""
    width: int
    position: int
    rival: int | None = None
    """The position of another row that may as well be the header."""
    has_subheadings: bool = False


class _Kind(Enum):
    WORD = auto()
    FIGURE = auto()
    PROSE = auto()


class _Row:
    def __init__(self, position: int, cells: list[Any], options: ReadOptions) -> None:
        labels = labels_of(cells)
        choice = choose([label for label in labels if len(label) < _LONGEST_NAME], options)
        self.position, self.width = position, width_of(cells)
        self.labels = {column: label for column, label in enumerate(labels) if label}
        self.kinds = {column: _kind(label) for column, label in self.labels.items()}
        self.has_figure = _Kind.FIGURE in self.kinds.values()
        self.has_only_words = set(self.kinds.values()) == {_Kind.WORD}
        self.texts = [column for column, label in enumerate(labels) if label in choice.texts]
        self.id = labels.index(choice.id) if choice.id in labels else None
        self.known = 1 + (self.id is not None) + (choice.title in labels) if self.texts else 0

    def fills(self, columns: set[int]) -> bool:
        """Columns of row labels, on the left, need no names."""
        first = min(self.kinds, default=0)
        is_indexed = len(self.kinds) == self.width - first and (first == 1 or self.known > 0)
        return columns.difference(range(first if is_indexed else 0)) <= self.kinds.keys()


def find_header(rows: Sequence[list[Any]], options: ReadOptions) -> Header:
    """The header is the row with the most usual names, and of equals the upper, which loses no row.

    Data may say "review" or "ID" too. So outside the place where a header may stand, only proven names count.
    """
    written = [_Row(position, cells, options) for position, cells in enumerate(rows)]
    if not written:
        return Header(0, 0, 0)
    table = [_Row(row.position, [], options) if _is_note(row, written) else row for row in written]
    if options.text_fields and not any(row.known for row in table):
        table = written
    columns = _columns_in_use(table)
    place = _place(table, columns)
    named = next((row for row in table if options.text_fields and row.known and not row.has_figure), None)

    def merit(row: _Row) -> tuple[int, bool, bool]:
        names = row.known if row.position in place or row is named else _proven_names(row, table, place, columns)
        if names:
            names_figures = all(_holds(table[row.position + 1 :], column, _Kind.FIGURE) for column in row.texts)
            return names, row.fills(columns), not names_figures
        if row.position in place and row.kinds:
            return 0, row.width > max(columns, default=0), not row.has_figure
        return -1, False, False

    best = max(table, key=merit)
    if not best.known:
        rival = _likelier_header(best, table, written)
    else:
        rival = None if options.text_fields else _equal_header(best, table, columns)
    return Header(best.known, best.width, best.position, rival, _has_subheadings(best, table))


def _is_note(row: _Row, table: list[_Row]) -> bool:
    """A comment, or "Summary" or "Description,<prose>" where the table plainly starts further down."""
    key, below = row.labels.get(0, ""), table[row.position + 1 :]
    if _COMMENT.match(key):
        heads_figures = bool(below) and below[0].kinds.get(0) is _Kind.FIGURE and below[0].width == row.width > 1
        return not (row.known or heads_figures)  # "# Likes"
    if fold(key) not in _NOTE_KEYS or not below:
        return False
    if row.width == 1:
        return _heads_text(below[0], [], table)
    if row.width > 2 or row.kinds[1] is not _Kind.PROSE or row.labels[1].endswith("?"):
        return False
    if any(_heads_text(other, below[:at], table) for at, other in enumerate(below)):
        return True
    is_one_of_several = row.position > 0 and len(table[row.position - 1].kinds) == 2
    has_prose_beside = _holds(below[1:], 1, _Kind.PROSE) and not _holds(below[1:], 0, _Kind.PROSE)
    is_header_next = _heads_columns(below[0], table) and not _is_data(below[0], table)
    return is_header_next and (is_one_of_several or has_prose_beside)


def _likelier_header(header: _Row, table: list[_Row], written: list[_Row]) -> int | None:
    """For a header with no usual name: a row that has one, or the next row if it looks like a header, or a note."""
    following = [row for row in table[header.position + 1 :] if row.kinds][:1]
    heading = [row for row in following if _heads_columns(row, table)]
    rivals = [*(row for row in table if row.known), *heading, *(row for row in written if row.known)]
    return rivals[0].position if rivals else None


def _equal_header(header: _Row, table: list[_Row], columns: set[int]) -> int | None:
    """A row just below that would do as a header, if the one usual name above may be a title, as "Content" may."""
    below = table[header.position + 1 :]
    if not below or header.known > 1 or "text" in map(fold, header.labels.values()):
        return None
    row = next((row for row in below[: _LINES_UNDER_TITLE + 1] if row.fills(columns)), below[0])
    if _is_data(row, table) or row.labels == header.labels:
        return None
    is_title = len(header.kinds) == 1 and _heads_text(row, [], table)
    names_few = 2 * len(header.kinds) <= len(columns) and not header.fills(columns)
    return row.position if is_title or (names_few and row.has_only_words and row.fills(columns)) else None


def _has_subheadings(header: _Row, table: list[_Row]) -> bool:
    """Survey tools put the parts of each question in a second row, and leave it blank under the respondent's id."""
    if not (below := table[header.position + 1 :]) or 0 in below[0].kinds or below[0].has_figure:
        return False
    parts = {at for at in below[0].kinds if _holds(below[1:], at, _Kind.FIGURE)}
    labels = set(below[0].labels.values())
    is_survey = _OPEN_QUESTION in labels or ("Response" in labels and labels <= _CLOSED_QUESTIONS)
    return is_survey or any(at - 1 in parts for at in parts - header.kinds.keys())


def _columns_in_use(table: list[_Row]) -> set[int]:
    """Those that are filled in most of the lower rows, which are the least likely to be notes."""
    rows = [row for row in table if row.kinds]
    lower = rows[len(rows) // 2 :]
    lower = [row for row in lower if len(row.kinds) > 1] or lower
    counts = Counter(column for row in lower for column in row.kinds)
    return {column for column, count in counts.items() if 2 * count > len(lower)}


def _place(table: list[_Row], columns: set[int]) -> range:
    """Where a header may stand: down to the first row with a name for every column.

    If that row is plainly no data, all above it are notes.
    """
    full = [row for row in table if row.kinds and row.fills(columns)][:2] or table[:1]
    named = next((row for row in full if not row.has_figure), None)
    if named is None:
        return range(full[0].position + 1)
    return range(named.position if _heads_columns(named, table) else 0, named.position + 1)


def _proven_names(row: _Row, table: list[_Row], place: range, columns: set[int]) -> int:
    """How many of the usual names of a row that is out of place can be believed."""
    if not row.known or row.has_figure:
        return 0
    if row.known == min(row.width, 3) > 1:
        return row.known
    if row.position < place.start or not row.fills(columns):  # then the columns are those of the row in place
        return 0
    between, below = table[place.stop : row.position], table[row.position + 1 :]
    has_ids = row.id is not None and _holds(below, row.id, _Kind.FIGURE) and _lacks(between, row.id, _Kind.FIGURE)
    return 1 + has_ids if _heads_text(row, between, table) or (has_ids and not between) else 0


def _heads_text(row: _Row, between: list[_Row], table: list[_Row]) -> bool:
    """Whether prose begins under its usual name for text."""
    below = table[row.position + 1 :]
    begins = any(_holds(below, at, _Kind.PROSE) and _lacks(between, at, _Kind.PROSE) for at in row.texts)
    return begins and not _is_data(row, table)


def _is_data(row: _Row, table: list[_Row]) -> bool:
    """Whether it has a figure, or a cell that recurs lower in its column."""
    cells = {(column, label) for column, label in row.labels.items() if column not in row.texts}
    below = (other for other in table[row.position + 1 :] if other.labels != row.labels)
    return row.has_figure or any(cells & other.labels.items() for other in below)


def _heads_columns(row: _Row, table: list[_Row]) -> bool:
    """Whether it has a word over a column of figures, or only words where the rows below have prose."""
    below = table[row.position + 1 :]
    kinds = (_Kind.FIGURE, _Kind.PROSE) if row.has_only_words else (_Kind.FIGURE,)
    words = [column for column, kind in row.kinds.items() if kind is _Kind.WORD]
    return not row.has_figure and any(_holds(below, column, kind) for column in words for kind in kinds)


def _holds(rows: list[_Row], column: int, kind: _Kind) -> bool:
    """Whether half of a column's filled cells are of that kind."""
    kinds = [row.kinds[column] for row in rows if column in row.kinds]
    return 2 * kinds.count(kind) >= len(kinds) > 0


def _lacks(rows: list[_Row], column: int, kind: _Kind) -> bool:
    return all(row.kinds.get(column) is not kind for row in rows)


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
