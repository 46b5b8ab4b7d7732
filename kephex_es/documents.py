"""What readers produce and every later step consumes."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Document:
    """One record: the text to analyse, and the user's own fields as they came."""

    id: str
    title: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    origin: str = ""
    """Where it was read, for messages: ``news.csv:12``."""
    title_field: str | None = None
    """The dotted path in `fields` that `title` came from."""
    text_fields: tuple[str, ...] = ()
    """The dotted paths in `fields` that `text` was joined from."""


@dataclass(frozen=True, slots=True)
class Reject:
    """A record that could not be read or stored."""

    origin: str
    reason: str
    record: Any = None
    """As much of the record as could be read."""
