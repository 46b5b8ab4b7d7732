"""What a dotted path, such as ``article.body``, leads to in a record."""

from collections.abc import Iterable
from typing import Any

PARAGRAPH_BREAK = "\n\n"


def values_at(value: Any, path: str) -> list[Any]:
    """What a dotted path leads to, through any lists on the way. A key may itself contain dots."""
    if isinstance(value, list):
        return [found for item in value for found in values_at(item, path)]
    if not isinstance(value, dict):
        return []
    if path in value:
        return [value[path]]
    dots = (at for at, character in enumerate(path) if character == ".")
    return [found for at in dots for found in values_at(value.get(path[:at]), path[at + 1 :])]


def text_of(fields: dict[str, Any], path: str) -> str:
    """The text at a dotted path, or an empty string. The items of a list are paragraphs."""
    value = fields.get(path)
    return value if type(value) is str else _as_text(values_at(fields, path))


def joined_text(fields: dict[str, Any], paths: Iterable[str]) -> str:
    return PARAGRAPH_BREAK.join(filter(None, [text_of(fields, path) for path in paths]))


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return _as_text(list(value.values()))
    if isinstance(value, list):
        return PARAGRAPH_BREAK.join(filter(None, map(_as_text, value)))
    return "" if value is None else str(value)
