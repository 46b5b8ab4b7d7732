"""From the paths that the user gave to the files that they mean."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from kephex_es.documents import Reject
from kephex_es.errors import SourceError
from kephex_es.pipeline.reporting import Notify
from kephex_es.sources import formats
from kephex_es.sources.files import STANDARD_INPUT, FilePart, shown
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.skipping import Skipped, is_hidden


class Finder:
    """Lists each file once, however many of the paths lead to it."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._seen: set[str] = set()
        self._skipped = Skipped()
        self._empty: list[str] = []

    def files(self, paths: list[Path]) -> Iterator[FilePart | Reject]:
        """A mistake in the last path is reported before the first is read."""
        for path, matches in [(path, _matches(path)) for path in paths]:
            found = False
            for match in matches:
                if match != STANDARD_INPUT and match.is_dir():
                    results = self._walk(match)
                elif match != path and path.name.endswith("*"):
                    results = self._candidate(match)
                else:
                    results = self._once(match, named=match == path)
                for result in results:
                    found = True
                    if result:
                        yield result
            if not found:
                self._empty.append(shown(path))

    def report(self, notify: Notify) -> None:
        self._skipped.report(notify)
        if self._empty:
            problem = f"Found nothing to read in {', '.join(self._empty)}."
            if not self._seen:
                raise SourceError(f"{problem} The formats are {', '.join(formats.NAMES)}.")
            notify(problem)

    def _walk(self, folder: Path) -> Iterator[FilePart | Reject | None]:
        try:
            entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
            folders = {entry for entry in entries if entry.is_dir()}
        except OSError as error:
            yield Reject(shown(folder), f"cannot list this folder: {error.strerror}")
            return
        for entry in entries:
            if is_hidden(entry.name):
                self._skipped.add(shown(entry), "hidden")
            elif entry not in folders:
                yield from self._candidate(entry)
            elif entry.is_symlink():
                self._skipped.add(shown(entry), "link to a folder")
            else:
                yield from self._walk(entry)

    def _candidate(self, path: Path) -> Iterator[FilePart | None]:
        if not path.is_file():
            self._skipped.add(shown(path), "not a regular file")
        elif formats.is_readable(path.name, self._options):
            yield from self._once(path, named=False)
        else:
            self._skipped.add(shown(path), "unknown type")

    def _once(self, path: Path, named: bool) -> Iterator[FilePart | None]:
        """The file, or None if it has been listed before."""
        real = os.path.realpath(path)
        fresh = real not in self._seen
        self._seen.add(real)
        place = Path(real) if path != STANDARD_INPUT and path.is_file() else path
        yield FilePart(place, shown(path), named, self._options) if fresh else None


def _matches(path: Path) -> list[Path]:
    """A file whose name looks like a pattern, such as ``report [final].pdf``, is that file."""
    if path == STANDARD_INPUT or os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return [path]
    name, pattern = shown(path), os.path.expanduser(path)  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if re.match(r"[a-z][a-z0-9]+:[/\\]", name):
        raise SourceError("Addresses are not fetched. Download the file first, or pipe it in and name - as the source.")
    if len(name) > 1_000 or "\n" in name or "\0" in name:
        raise SourceError(f"{name[:40]!r}… is not a path. Pass a text as {{'text': ...}}, or on standard input.")
    if matches := sorted(glob.glob(pattern, recursive=True)):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        return list(map(Path, matches))
    raise SourceError(f"No file matches {name}." if "*" in name else f"No such file or folder: {name}")
