"""Dealing the input out to other machines, in shares of about equal size."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kephex_es.documents import Document, Reject
from kephex_es.errors import SourceError
from kephex_es.pipeline.reporting import Notify
from kephex_es.sources.files import FilePart
from kephex_es.sources.limits import MEGABYTE
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.reading import Part, Source, loaded, parts

SHARE_SIZE = 4 * MEGABYTE
LARGEST_WHOLE_FILE = 128 * MEGABYTE
"""A worker holds all of its share at once, so a larger file that cannot be cut is read here and sent in pieces."""
MOST_FILES = 500


@dataclass
class Share:
    parts: list[Part] = field(default_factory=list)
    sizes: dict[Path, int | None] = field(default_factory=dict)
    """Of its files, as they were when the share was dealt."""

    def read(self, notify: Notify) -> Iterator[Document | Reject]:
        for path, size in self.sizes.items():
            if _size(path) != size:
                raise SourceError(
                    f"A worker does not see {path} as this machine does. Give every worker the same file under that "
                    "path and leave it unchanged during the run, or pipe it to standard input."
                )
        for part in self.parts:
            yield from part.read(notify)


def shares(sources: Source | Iterable[Source], options: ReadOptions | None, notify: Notify) -> Iterator[Share]:
    """What `read` reads, in the same order. Large files are cut where their format allows, and small ones grouped."""
    share, filled = Share(), 0
    for part, weight in _weighed(parts(sources, options, notify, size=SHARE_SIZE), notify):
        if share.parts and (filled + weight > SHARE_SIZE or len(share.parts) >= MOST_FILES):
            yield share
            share, filled = Share(), 0
        share.parts.append(part)
        filled += weight
        if isinstance(part, FilePart):
            share.sizes[part.path] = _size(part.path)
    if share.parts:
        yield share


def _weighed(found: Iterable[Part], notify: Notify) -> Iterator[tuple[Part, int]]:
    for part in found:
        if not isinstance(part, FilePart) or part.piece:
            yield part, SHARE_SIZE
        elif (size := _size(part.path)) is not None and size <= LARGEST_WHOLE_FILE:
            yield part, size
        else:
            yield from ((piece, SHARE_SIZE) for piece in loaded(part.read(notify), SHARE_SIZE))


def _size(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_size
    return None
