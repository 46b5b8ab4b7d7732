"""Putting users' names into requests without letting them mean anything else."""

import re
from urllib.parse import quote

from kephex_es.errors import UsageError


def path(*segments: str) -> str:
    """A request path in which each segment stays one segment, whatever it holds."""
    return "".join(f"/{quote(segment, safe='', errors='replace')}" for segment in segments)


def check_index_name(name: str) -> None:
    """Refuse a name that an engine would refuse, or would take to mean several indices."""
    if (
        name in ("", ".", "..")
        or name != name.lower()
        or not name.isprintable()
        or re.search(r'^[-_+]|[\\/*?"<>|,#: ]', name)
        or len(name.encode()) > 255
    ):
        raise UsageError(
            f"{name!r} cannot name an index. Use up to 255 bytes in lower case, "
            'with no space, none of \\ / * ? " < > | , # : and no -, _ or + at the start.'
        )
