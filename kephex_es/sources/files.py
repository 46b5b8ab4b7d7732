"""Reading one file, or one piece of it, whatever its format."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kephex_es.documents import Document, Reject
from kephex_es.dotted import text_of
from kephex_es.errors import SourceError
from kephex_es.pipeline.reporting import Notify
from kephex_es.sources import formats, limits
from kephex_es.sources.formats import archive
from kephex_es.sources.ids import ContentIds, given_id, place_id
from kephex_es.sources.limits import FAILURES, BadRecordError
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.records import Assembler, Row
from kephex_es.sources.skipping import Skipped, is_hidden
from kephex_es.sources.streams import Input, open_input
from kephex_es.sources.values import plain

STANDARD_INPUT = Path("-")


class _NoDocumentsError(BadRecordError):
    """All of an archive was skipped, which is a failure only if the user named it."""


@dataclass(frozen=True)
class FilePart:
    path: Path
    """Absolute and free of links, unless it is a pipe."""
    name: str
    """As the user would write it."""
    named: bool
    """Whether the user named this very file. If so, a failure to read any of it stops the run."""
    options: ReadOptions
    piece: Callable[[Input], Iterator[Row]] | None = None
    """What reads this part's rows, if it is less than the file."""
    twins: Mapping[str, int] = field(default_factory=dict)
    """How many records identical to this piece's came before it, by made-up id."""

    @cached_property
    def is_pipe(self) -> bool:
        return self.path == STANDARD_INPUT or not self.path.is_file()

    def read(self, notify: Notify, content_id: ContentIds | None = None) -> Iterator[Document | Reject]:
        content_id = content_id or ContentIds(self.twins)
        started = False
        try:
            with nullcontext(_standard_input(notify)) if self.path == STANDARD_INPUT else self.path.open("rb") as file:
                source = open_input(self.name, file, self.options, notify, None if self.is_pipe else self.path)
                if self.piece:
                    records = Assembler(self.options, notify, content_id).documents(self.piece(source))
                else:
                    records = _records(source, None if self.is_pipe else str(self.path), content_id)
                if first := next(records, None):
                    started = True
                    yield first
                    yield from records
        except FAILURES as error:
            if self.named and not started:
                raise SourceError(f"Cannot read {self.name}: {_reason(error)}.") from error
            if not isinstance(error, _NoDocumentsError):
                yield Reject(self.name, ("the rest of it cannot be read: " if started else "") + _reason(error))


def shown(path: Path | str) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fsencode(path).decode(errors="backslashreplace")


def _standard_input(notify: Notify) -> Any:
    if sys.stdin is None:
        raise BadRecordError("it is closed")
    if sys.stdin.isatty():
        notify("Reading standard input. End it with Ctrl-D.")
    return sys.stdin.buffer


def _records(source: Input, place: str | None, content_id: ContentIds) -> Iterator[Document | Reject]:
    """`place` is the input's absolute path, unless it is a pipe."""
    chosen = formats.of(source)
    if chosen is None:
        yield Reject(source.name, f"not in a format that can be read ({', '.join(formats.NAMES)})")
    elif chosen is formats.ARCHIVE:
        yield from _members(source, place, content_id)
    elif chosen.is_one_document:
        try:
            yield _document(source, chosen, place, content_id)
        except FAILURES as error:
            yield Reject(source.name, _reason(error))
    else:
        assembler = Assembler(source.options, source.notify, content_id)
        yield from assembler.documents(assembler.checked(chosen.reader().rows(source)))


def _document(source: Input, chosen: formats.Format, place: str | None, content_id: ContentIds) -> Document:
    found = plain(chosen.reader().fields(source))
    stated = _filled(found.pop("front_matter", {}))
    fields = {"title": "", "text": ""} | _filled(found)
    limits.check_size(len(fields["text"]))
    ours = {"format": chosen.name}
    if place:
        path = shown(place).replace(os.sep, "/")
        folder, _, filename = path.rpartition("/")
        ours |= {"path": path, "folder": folder, "filename": filename}
    fields |= ours
    stated_id = (fields | stated).get(source.options.id_field or "")
    fields |= {f"{name}_" if name in fields else name: value for name, value in stated.items()}
    key = given_id(stated_id) or (place_id(place) if place else content_id(fields))
    return Document(key, text_of(fields, "title"), fields["text"], fields, source.name, "title", ("text",))


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _members(source: Input, place: str | None, content_id: ContentIds) -> Iterator[Document | Reject]:
    """An archive is read as a folder is."""
    skipped, found = Skipped(), False
    for member, opener in archive.members(source):
        name = f"{source.name}/{shown(member)}"
        if any(map(is_hidden, member.split("/"))):
            skipped.add(name, "hidden")
        elif formats.by_name(member) is formats.ARCHIVE:
            skipped.add(name, "archive in an archive")
        elif not formats.is_readable(member, source.options):
            skipped.add(name, "unknown type")
        else:
            found = True
            try:
                with opener() as file:
                    inner = open_input(name, file, source.options, source.notify)
                    if formats.of(inner) is formats.ARCHIVE:
                        raise BadRecordError("an archive in an archive; unpack it first")
                    yield from _records(inner, place and f"{place}/{member}", content_id)
            except (*FAILURES, *archive.FAILURES) as error:
                yield Reject(name, _reason(error))
    skipped.report(source.notify)
    if not found:
        raise _NoDocumentsError(f"it holds no file in a format that can be read ({', '.join(formats.NAMES)})")


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return f"its text cannot be decoded ({error}); name its encoding with --encoding"
    return (isinstance(error, OSError) and error.strerror) or str(error) or "it was cut short"
