"""Lists of phrases that the user keeps in plain text, or saves from a spreadsheet."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from kephex_es.errors import SourceError

File = str | PathLike[str]

_LARGEST_FILE = 20 << 20
_IGNORED = re.compile(r"""^\s*(?:"?\#.*|sep=.$|```.*|[-*•]\s)|\s\#\s.*|[\ufeff\u200b\x1a]""", re.IGNORECASE)
_CELL = re.compile(r"""[^\S\t]*+(?:["“]((?:[^"”]|"")*+)["”][^\S\t]*+|([^,;|\t]*+))(?:[,;|\t]|$)""")


def read_phrases(file: File) -> tuple[str, ...]:
    """One phrase a line."""
    phrases = []
    for origin, line in _lines(file):
        phrases += (cells := _cells(line))
        if len(cells) > 1:
            raise SourceError(
                f"{origin}: {line!r} may be one phrase or several. "
                "Give each phrase a line of its own, and put double quotes around one that has a comma."
            )
    return tuple(phrases)


def read_groups(file: File) -> tuple[tuple[str, ...], ...]:
    """One group a line, the preferred phrase first: ``truck, lorry``; or last, as in Solr: ``lorry => truck``."""
    groups = []
    for origin, line in _lines(file):
        others, _, preferred = line.rpartition("=>")
        if len(group := (*_cells(preferred), *_cells(others))) == 1:
            raise SourceError(
                f"{origin}: {line!r} has no synonym. Put the phrases of a group on one line, between commas."
            )
        groups.append(group)
    return tuple(filter(None, groups))


def _lines(file: File) -> Iterator[tuple[str, str]]:
    """Each line without its comment or bullet, after its origin."""
    try:
        with Path(file).open(encoding="utf-8", errors="replace") as opened:
            text = opened.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise SourceError(f"Cannot read {file}: {error.strerror}.") from None
    if "\ufffd" in text or "\0" in text:
        raise SourceError(f"{file} is not plain text in UTF-8. Save it with that encoding.")
    if len(text) > _LARGEST_FILE:
        raise SourceError(f"{file} is over {_LARGEST_FILE >> 20} MB, which is too large for a list of phrases.")
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = _IGNORED.sub("", line).strip()
        if line.count('"') % 2:
            raise SourceError(f"{file}:{number}: a double quote is not closed. A phrase must stay on one line.")
        yield f"{file}:{number}", line


def _cells(line: str) -> list[str]:
    cells = (quoted.replace('""', '"').strip() or bare.strip() for quoted, bare in _CELL.findall(line))
    return [cell for cell in cells if cell]
