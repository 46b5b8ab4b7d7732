"""CSV and TSV, with whichever separator makes sense of the header. Every cell stays the string that it was."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from kephex_es.documents import Reject
from kephex_es.sources import limits
from kephex_es.sources.formats import table
from kephex_es.sources.formats.header import HEADER_WITHIN, Header, find_header, labels_of
from kephex_es.sources.formats.jsonl import FENCE, excerpt
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.records import Row
from kephex_es.sources.streams import Input

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_ENOUGH_ROWS = 10
_DECLARATION = re.compile(r'"?sep=(.)"?\W*\n', re.IGNORECASE)


class _Reading(NamedTuple):
    """The start of a file as one separator would have it."""

    separator: str
    header: Header
    rows: list[list[str]]

    @property
    def labels(self) -> list[str]:
        return self.rows[self.header.position] if self.rows else []

    @property
    def fit(self) -> tuple[int, bool, int, int]:
        width = len(self.labels)
        return self.header.known, width > 1, sum(len(cells) == width for cells in self.rows), width

    @property
    def is_titled_table(self) -> bool:
        """Whether what seems the name of a single column may be the title of a wider table.

        The rows under it then have like numbers of cells, with none of the spaces that prose has.
        """
        if self.header.rival is None:
            return False
        rows = self.rows[max(self.header.rival, self.header.position) :][:_ENOUGH_ROWS]
        is_even = len(rows) > 1 and all(len(cells) == len(rows[0]) > 1 for cells in rows)
        return is_even and not any(cell.startswith(" ") for cell in rows[0])


def rows(source: Input) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_SIZE))
    return table.records(_Parser(source, _best_reading(source)).lines(), source)


def is_surely_table(source: Input) -> bool:
    first_line = source.opening.lstrip().partition("\n")[0].replace('"', "")
    if not re.search(r"\t|[,;]\S", first_line):
        return False
    tabs, commas = (find_header([re.split(gap, first_line)], source.options) for gap in ("\t", "[,;](?! )"))
    return (tabs.known > 0 and tabs.width > 1) or commas.known > 1


def is_likely_table(source: Input) -> bool:
    """Prose has commas too, but not the same number on each line, and with spaces after them."""
    reading = _best_reading(source)
    labels, below = reading.labels, reading.rows[reading.header.position + 1 :]
    if reading.header.known > 1 or source.options.text_fields or labels == ["text"]:
        return True
    is_header = len(labels) > 1 and all(len(label) < 60 and not label.startswith(" ") for label in labels)
    return is_header and 2 * sum(len(cells) == len(labels) for cells in below) >= len(below) > 0


def _best_reading(source: Input) -> _Reading:
    declared = _DECLARATION.match(source.opening)
    readings = []
    for separator in declared[1] if declared else _SEPARATORS:
        parsed = csv.reader(io.StringIO(source.opening), delimiter=separator)
        sample = list(islice((cells for cells in parsed if "".join(cells).strip()), HEADER_WITHIN))
        readings.append(_Reading(separator, find_header(sample, source.options), sample))
    best = max(readings, key=lambda reading: reading.fit)
    return best if len(best.labels) > 1 else next((each for each in readings if each.is_titled_table), best)


class _Parser:
    """Splits lines into cells so that a stray quote costs at most its own line, and never swallows the next."""

    def __init__(self, source: Input, reading: _Reading) -> None:
        self._source = source
        self._separator = reading.separator
        self._labels = labels_of(reading.labels)
        self._width = len(reading.labels)
        self._is_one_column = self._width == 1 and not reading.is_titled_table
        self._padded = self._width > 1 and all(label.startswith(" ") for label in reading.labels[1:])
        self._stream = source.lines()
        self._put_back: deque[str] = deque()

    def lines(self) -> Iterator[table.Line]:
        number = 1
        while line := self._next_line():
            if line == "\n" or (line.startswith("```") and FENCE.fullmatch(line)):
                number += 1
                continue
            origin, taken = f"{self._source.name}:{number}", [line]
            try:
                limits.check_size(len(line))
                cells = self._quoted(taken) if '"' in line else self._split(line)
                for each in taken:
                    self._source.check_decoded(each)
                if self._is_one_column and self._separator != _NO_SEPARATOR and labels_of(cells) == self._labels:
                    self._separator = _NO_SEPARATOR  # the notes above a single column have one, but its rows do not
                yield origin, cells
            except BadRecordError as error:
                yield Reject(origin, str(error), excerpt("".join(taken)))
            number += len(taken)

    def _next_line(self) -> str:
        return self._put_back.popleft() if self._put_back else next(self._stream, "")

    def _split(self, line: str) -> list[str]:
        cells = line.rstrip("\n\x1a").split(self._separator)
        return [cell.lstrip(" ") for cell in cells] if self._padded else cells

    def _quoted(self, taken: list[str]) -> list[str]:
        """The cells of the row that starts with `taken[0]`. Its other lines are added to `taken`."""
        line = taken[0] = taken[0].lstrip("\ufeff")
        is_tabs = self._separator == "\t"
        for escape in (None, "\\"):  # databases write \" for a quote
            with suppress(csv.Error):
                dialect: dict[str, Any] = {"skipinitialspace": self._padded, "escapechar": escape, "strict": True}
                cells = next(csv.reader(self._taking(taken), delimiter=self._separator, **dialect))
                if not (is_tabs and len(taken) > 1 and all(len(self._split(each)) == self._width for each in taken)):
                    return cells
            has_escapes = any('\\"' in each for each in taken)
            self._put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            if not has_escapes:
                break
        cells = self._split(line)  # many programs write TSV, and some CSV, with no quoting at all
        if len(cells) == self._width and (is_tabs or all(cell.count('"') % 2 == 0 for cell in cells)):
            return [cell.strip()[1:-1] if _is_enclosed(cell.strip()) and not is_tabs else cell for cell in cells]
        raise BadRecordError('a quote is not closed, or text follows a closing one; write a quote inside a cell as ""')

    def _taking(self, taken: list[str]) -> Iterator[str]:
        size = len(taken[0])
        yield taken[0]
        while size <= limits.RECORD_SIZE and (line := self._next_line()):
            size += len(line)
            taken.append(line)
            yield line


def _is_enclosed(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'
