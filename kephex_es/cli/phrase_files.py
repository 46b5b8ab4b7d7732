"""Lists of phrases that the user keeps in plain text."""

from pathlib import Path

from kephex_es.errors import SourceError


def read_phrases(file: Path) -> tuple[str, ...]:
    """One phrase a line. Blank lines are skipped, and so are comments, which start with ``#`` and a space."""
    try:
        lines = [line.strip() for line in file.read_text("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise SourceError(f"{file} is not UTF-8. Save it with that encoding.") from None
    return tuple(line for line in lines if line and line.split()[0] != "#")
