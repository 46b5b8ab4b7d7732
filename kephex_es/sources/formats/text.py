"""Plain text: one document a file."""

import re
from typing import Any

from kephex_es.sources.streams import Input

_HEADING = re.compile(r"\s*+([^\n]{1,150}?)(?<![.,:;\s])[^\S\n]*\n(?:[=~-]{3,}[^\S\n]*\n|[^\S\n]*\n)\s*\S")


def fields(source: Input) -> dict[str, Any]:
    text = source.whole_text().rstrip()
    return {"title": heading(text), "text": text}


def heading(text: str) -> str:
    """The first line, if it is short, stands apart, and does not end as a sentence does."""
    found = _HEADING.match(text[:2_000])
    return found[1] if found else ""
