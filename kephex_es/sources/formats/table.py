"""What CSV files and spreadsheets share: making a record of each row under the header."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from kephex_es.documents import Reject
from kephex_es.sources.fields import choose
from kephex_es.sources.formats.header import HEADER_WITHIN, find_header, labels_of, width_of
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.records import MissingFieldError, Row
from kephex_es.sources.streams import Input

Line = tuple[str, list[Any]] | Reject
"""A row's cells, after its origin. An empty cell is an empty string."""

_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[][^\d]{1,20}[)\]]|[$€£¥%]|°[CF]|[kcm]?[gm]|USD|EUR|GBP")


def records(lines: Iterable[Line], source: Input) -> Iterator[Row]:
    options = source.options
    lines = (line for line in lines if isinstance(line, Reject) or width_of(line[1]))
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
    rival = None if header.rival is None else head[header.rival]
    other = f"{rival[0]} ({_quoted(rival[1])})" if rival and not isinstance(rival, Reject) else ""
    if not header.known:
        problem = str(MissingFieldError.among(columns.names, "text", options))
        hint = f". The header may also be {other}, and that option may name one of its fields"
        raise MissingFieldError(problem + hint if other else problem)
    if other:
        raise MissingFieldError(
            f"its header may be {top[0]} ({_quoted(top[1])}) or {other}. Name the column of text with --text-field"
        )
    if header.position:
        source.notify(f"Took {top[0]} for the header, and skipped the rows above it.")
    body = head[header.position + 1 :]
    if header.has_subheadings and not isinstance(second := body.pop(0), Reject):
        source.notify(f"Skipped {second[0]}, a row of subheadings.")
    for position, line in enumerate(chain(body, lines)):
        if row := line if isinstance(line, Reject) else columns.row(*line, is_first=position == 0):
            yield row


class _Columns:
    def __init__(self, header: list[Any], source: Input) -> None:
        self._options, self._notify = source.options, source.notify
        self._name(header)

    def _name(self, header: list[Any]) -> None:
        self._labels = labels_of(header)
        self.names = _distinct(self._labels)
        self._unnamed = [name for name, label in zip(self.names, self._labels, strict=True) if not label]
        self._choice = choose(self.names, self._options)
        self._text = min((at for at, name in enumerate(self.names) if name in self._choice.texts), default=0)
        self._fewest = 1 + max(self._text, self.names.index(self._choice.id) if self._choice.id in self.names else 0)

    def row(self, origin: str, cells: list[Any], is_first: bool) -> Row | None:
        """None for a row that is part of the table's layout."""
        width = len(self.names)
        if len(cells) != width:
            if len(cells) < self._fewest or width_of(cells) > width:
                return Reject(origin, _misfit(len(cells), width), cells)
            cells = cells[:width] + [""] * (width - len(cells))
        text = cells[self._text]
        if type(text) is str and text.strip() in self._labels and sorted(labels_of(cells)) == sorted(self._labels):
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


def _quoted(cells: list[Any]) -> str:
    return ", ".join([repr(label[:60]) for label in labels_of(cells) if label][:5])


def _misfit(cells: int, columns: int) -> str:
    return f"the header has {columns} cells and this row {cells}; quote cells that hold separators or line breaks"


def _distinct(labels: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, label in enumerate(labels, 1):
        name = label or f"column {position}"
        while name in names:
            name = f"{name} (column {position})"
        names[name] = None
    return list(names)
