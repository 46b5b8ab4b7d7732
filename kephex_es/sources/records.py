"""Making documents of records, whatever format they came in."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, Self

from kephex_es.documents import Document, Reject
from kephex_es.dotted import joined_text, text_of, values_at
from kephex_es.pipeline.reporting import Notify
from kephex_es.sources import limits
from kephex_es.sources.fields import Choice, choose, nested_choice, paths_in
from kephex_es.sources.ids import ContentIds, given_id
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.skipping import listing

Row = tuple[str, dict[str, Any]] | Reject
"""A record of plain values, after its origin."""

ROWS_CHECKED = 1_000
_SHAPES_REMEMBERED = 1_000
_SURELY_SHORT_ID = limits.ID_BYTES // 4


class MissingFieldError(BadRecordError):
    """A whole input lacks a field that is to be read."""

    @classmethod
    def among(cls, seen: list[str], part: str, options: ReadOptions) -> Self:
        named = options.text_fields if part == "text" else [getattr(options, f"{part}_field")]
        wanted = " or ".join(map(repr, named)) or "with a usual name for text"
        fields = listing([repr(path[:60]) for path in seen[:30]], len(seen))
        return cls(f"it has no field {wanted}. Its fields are {fields}. Choose with --{part}-field")


class Assembler:
    """Turns the records of one input into documents, and says which fields it used.

    The choice depends on the record alone, so any part of an input gives the same documents as the whole.
    """

    def __init__(self, options: ReadOptions, notify: Notify, content_id: ContentIds) -> None:
        self._options = options
        self._notify = notify
        self._choices: dict[tuple[str, ...], Choice] = {}
        self._announced: set[tuple[str | None, str | None, tuple[str, ...]]] = set()
        self._content_id = content_id

    def documents(self, rows: Iterable[Row]) -> Iterator[Document | Reject]:
        choices, announced = self._choices, self._announced
        for row in rows:
            if isinstance(row, Reject):
                yield row
                continue
            origin, record = row
            # The loop itself handles the common record, with three plain strings, since every call shows in timings.
            choice = choices.get(tuple(record))
            if choice in announced and len(choice[2]) == 1:
                id_field, title_field, texts = choice
                key, title, text = (
                    id_field and record.get(id_field),
                    record.get(title_field) if title_field else "",
                    record.get(texts[0]),
                )
                if type(key) is int:
                    key = str(key)
                if (
                    type(key) is type(title) is type(text) is str
                    and len(key) <= _SURELY_SHORT_ID
                    and key.strip()
                    and 0 < len(text) <= limits.RECORD_SIZE - len(title)
                ):
                    yield Document(key, title, text, record, origin, title_field, texts)
                    continue
            try:
                yield self._document(origin, record)
            except BadRecordError as error:
                yield Reject(origin, str(error), record)

    def choice(self, record: dict[str, Any]) -> Choice:
        keys = tuple(record)
        if (choice := self._choices.get(keys)) is None:
            if len(self._choices) >= _SHAPES_REMEMBERED:
                self._choices.clear()
            choice = self._choices[keys] = choose(keys, self._options)
        if self._options.text_fields:
            return choice
        filled = next((key for key in choice.texts if _is_filled(record[key])), None)
        if not choice.texts or (filled and paths_in(record[filled], 1)):
            return nested_choice(record, choice)
        return Choice(choice.id, choice.title, (filled or choice.texts[0],))

    def _document(self, origin: str, record: dict[str, Any]) -> Document:
        choice = self.choice(record)
        found = values_at(record, choice.id) if choice.id else []
        key = given_id(found[0] if len(found) == 1 else found or None)
        if key is None and self._options.id_field:
            raise BadRecordError(f"it has no value in the id field {self._options.id_field!r}")
        title = text_of(record, choice.title) if choice.title else ""
        text = joined_text(record, choice.texts)
        limits.check_size(len(title) + len(text))
        self._announce(choice if key else choice._replace(id=None))
        return Document(key or self._content_id(record), title, text, record, origin, choice.title, choice.texts)

    def _announce(self, choice: Choice) -> None:
        if choice in self._announced:
            return
        self._announced.add(choice)
        if not choice.texts:
            self._notify("Some records have no text field, so they have no text. --text-field names the field.")
            return
        used = [f"text from {' and '.join(map(repr, choice.texts))}"]
        used += [f"{part} from {path!r}" for part, path in (("title", choice.title), ("id", choice.id)) if path]
        self._notify(f"Reading {', '.join(used)}.")
        if not choice.id:
            self._notify(
                "Records without an id get one made from their content, so an edited record counts as a new one. "
                "--id-field names a field to use."
            )

    def checked(self, rows: Iterable[Row]) -> Iterator[Row]:
        """`rows`, once their start has shown that the fields to be read exist."""
        options, rows, head = self._options, iter(rows), []
        missing = {"text", *(["id"] * bool(options.id_field)), *(["title"] * bool(options.title_field))}
        seen: dict[str, None] = {}
        for row in islice(rows, ROWS_CHECKED):
            head.append(row)
            if not isinstance(row, Reject):
                record = row[1]
                choice = self.choice(record)
                paths = {"text": choice.texts, "id": [choice.id], "title": [choice.title]}
                missing -= {part for part in missing if any(path and values_at(record, path) for path in paths[part])}
                if not missing:
                    break
                seen |= dict.fromkeys(paths_in(record))
        if missing and seen:
            raise MissingFieldError.among(list(seen), min(missing), options)
        return chain(head, rows)


def _is_filled(value: Any) -> bool:
    return bool(value) and not (isinstance(value, str) and value.isspace())
