"""Documents that a Python program hands over."""

import dataclasses
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from kephex_es.documents import Document, Reject
from kephex_es.dotted import joined_text, text_of
from kephex_es.errors import SourceError
from kephex_es.pipeline.reporting import Notify
from kephex_es.sources import limits
from kephex_es.sources.ids import ContentIds, given_id
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.records import Assembler, MissingFieldError, Row
from kephex_es.sources.values import plain


class ObjectReader:
    def __init__(self, options: ReadOptions, notify: Notify) -> None:
        self._content_id = ContentIds()
        self._assembler = Assembler(options, notify, self._content_id)
        self._checked = False

    def read(self, numbered: Iterable[tuple[int, Any]]) -> Iterator[Document | Reject]:
        for are_records, run in groupby(numbered, lambda item: not isinstance(item[1], str | Document | None)):
            if not are_records:
                yield from (self._document(f"item {number}", item) for number, item in run)
                continue
            rows: Iterable[Row] = (_row(f"item {number}", item) for number, item in run)
            if not self._checked:
                try:
                    rows, self._checked = self._assembler.checked(rows), True
                except MissingFieldError as error:
                    raise SourceError(f"Cannot read the input: {error}.") from None
            yield from self._assembler.documents(rows)

    def _document(self, origin: str, item: str | Document | None) -> Document | Reject:
        """A copy whose title and text can be found again in its fields, as those of every other document can."""
        given = item if isinstance(item, Document) else Document("", "", item or "")
        origin = given.origin or origin
        try:
            title, text, fields = plain(given.title or ""), plain(given.text or ""), plain(given.fields)
            limits.check_size(len(title) + len(text))
            title_field, text_fields = given.title_field, given.text_fields
            if title != (text_of(fields, title_field) if title_field else ""):
                title_field = _place(fields, "title", title)
            if not text_fields or text != joined_text(fields, text_fields):
                text_fields = (_place(fields, "text", text),)
            key = given_id(plain(given.id)) or self._content_id(fields)
        except BadRecordError as error:
            return Reject(origin, str(error))
        return Document(key, title, text, fields, origin, title_field, text_fields)


def _place(fields: dict[str, Any], name: str, value: str) -> str:
    while fields.setdefault(name, value) != value:
        name += "_"
    return name


def _row(origin: str, item: Any) -> Row:
    try:
        if hasattr(item, "keys"):  # mappings, database rows, a data frame's rows
            return origin, plain(dict(item))
        if hasattr(item, "_asdict"):
            return origin, plain(item._asdict())
        if hasattr(item, "model_dump"):
            return origin, plain(item.model_dump())
        if dataclasses.is_dataclass(item):
            return origin, plain(item)
        return Reject(origin, f"{type(item).__name__} is not a kind of document; pass a dict, a text or a path")
    except BadRecordError as error:
        return Reject(origin, str(error))
