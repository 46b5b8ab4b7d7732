"""The way in: any mix of sources as one stream of documents."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal

from kephex_es.documents import Document, Reject
from kephex_es.errors import SourceError
from kephex_es.sources.formats import jsonl
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.options import Notify, ReadOptions
from kephex_es.sources.records import Assembler
from kephex_es.sources.streams import open_input
from kephex_es.sources.values import plain

Source = str | os.PathLike[str] | Mapping[str, Any] | Document


def read(
    sources: Source | Iterable[Source],
    options: ReadOptions | None = None,
    notify: Notify = lambda message: None,
    *,
    strings: Literal["paths", "texts"] = "paths",
) -> Iterator[Document | Reject]:
    """Every record of `sources`, in order. `strings` says what a plain string among them is."""
    options = options or ReadOptions()
    items = [sources] if isinstance(sources, str | os.PathLike | Mapping | Document) else sources
    objects = Assembler(options, notify)
    for number, item in enumerate(items, 1):
        if isinstance(item, Document):
            yield item
        elif isinstance(item, Mapping):
            yield from objects.documents([(f"item {number}", plain(item))])
        elif isinstance(item, str) and strings == "texts":
            yield from objects.documents([(f"item {number}", plain({"text": item}))])
        else:
            name, assembler = os.fspath(item), Assembler(options, notify)
            try:
                with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
                    rows = jsonl.rows(open_input(name, file, options, notify))
                    yield from assembler.documents(assembler.checked(name, rows))
            except (OSError, BadRecordError) as error:
                raise SourceError(f"Cannot read {name}: {error}") from error
