"""The way in: any mix of sources as one stream of documents, or as parts that other processes can read."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, Protocol

from kephex_es.documents import Document, Reject
from kephex_es.errors import UsageError
from kephex_es.pipeline.reporting import Notify
from kephex_es.sources import formats, objects
from kephex_es.sources.files import FilePart
from kephex_es.sources.finding import Finder
from kephex_es.sources.limits import MEGABYTE
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.splitting import split

Source = str | os.PathLike[str] | Mapping[str, Any] | Document
Strings = Literal["paths", "texts"]

PART_SIZE = 16 * MEGABYTE
_RECORD_OVERHEAD = 500


class Part(Protocol):
    """A stretch of the input that can be pickled, and read wherever its files are."""

    def read(self, notify: Notify) -> Iterator[Document | Reject]: ...


@dataclass(frozen=True)
class LoadedPart:
    """Records that only this process could read: those of a pipe, or of a Python iterable."""

    records: list[Document | Reject]

    def read(self, notify: Notify) -> Iterator[Document | Reject]:
        return iter(self.records)


def read(
    sources: Source | Iterable[Source],
    options: ReadOptions | None = None,
    notify: Notify | None = None,
    *,
    strings: Strings = "paths",
) -> Iterator[Document | Reject]:
    """Every record of `sources`, in order.

    A source is a file, a folder, a glob, ``-``, a mapping or a `Document`. `strings` says what a plain string is; it
    is never guessed, or a user's text could name a file. An input that cannot be read at all raises `SourceError`.
    """
    notify = once(notify)
    for step in _plan(sources, options or ReadOptions(), notify, strings):
        yield from step.read(notify) if isinstance(step, FilePart) else step


def parts(
    sources: Source | Iterable[Source],
    options: ReadOptions | None = None,
    notify: Notify | None = None,
    *,
    strings: Strings = "paths",
    size: int = PART_SIZE,
) -> Iterator[Part]:
    """What `read` reads, cut into parts of about `size` bytes where the format allows."""
    notify = once(notify)
    for step in _plan(sources, options or ReadOptions(), notify, strings):
        if not isinstance(step, FilePart):
            yield from loaded(step, size)
        elif step.is_pipe:
            yield from loaded(step.read(notify), size)
        else:
            yield from split(step, size)


def once(notify: Notify | None) -> Notify:
    """`notify` without repeats, since every file of a folder has the same things to say."""
    return lru_cache(maxsize=1_000)(notify or (lambda message: None))


def _plan(
    sources: Any, options: ReadOptions, notify: Notify, strings: Strings
) -> Iterator[FilePart | Iterator[Document | Reject]]:
    if options.format:
        formats.named(options.format)
    if isinstance(sources, str | os.PathLike | Mapping | Document):
        sources = [sources]
    elif hasattr(sources, "columns"):
        raise UsageError(
            "Pass a table's rows, not the table: frame.to_dict('records'), or frame.iter_rows(named=True)."
        )
    elif isinstance(sources, bytes) or not isinstance(sources, Iterable):
        raise UsageError(f"Cannot read documents from {type(sources).__name__}. Pass paths, texts or dicts.")
    finder, reader = Finder(options), objects.ObjectReader(options, notify)
    path_types = (str, os.PathLike) if strings == "paths" else os.PathLike
    for are_paths, run in groupby(enumerate(sources, 1), lambda item: isinstance(item[1], path_types)):
        if are_paths:
            for found in finder.files([Path(path) for _, path in run]):
                yield found if isinstance(found, FilePart) else iter([found])
        else:
            yield reader.read(run)
    finder.report(notify)


def loaded(records: Iterable[Document | Reject], size: int) -> Iterator[LoadedPart]:
    held: list[Document | Reject] = []
    room = size
    for record in records:
        held.append(record)
        room -= _RECORD_OVERHEAD + (len(record.text) if isinstance(record, Document) else 0)
        if room <= 0:
            yield LoadedPart(held)
            held, room = [], size
    if held:
        yield LoadedPart(held)
