"""What readers produce and every later step consumes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import Any

from kephex_es.errors import SourceError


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

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times as quick as what a class with slots has by default."""
        return type(self), _values_of(self.__match_args__)(self)


@cache
def _values_of(names: tuple[str, ...]) -> Callable[[Document], tuple[Any, ...]]:
    return attrgetter(*names)


@dataclass(frozen=True, slots=True)
class Reject:
    """A record that could not be read or stored."""

    origin: str
    reason: str
    record: Any = None
    """As much of the record as could be read."""


def documents_of(
    records: Iterable[Document | Reject], on_reject: Callable[[Reject], None] | None = None
) -> Iterator[Document]:
    """The documents among `records`. A reject raises `SourceError`, unless `on_reject` takes it."""
    for record in records:
        if isinstance(record, Document):
            yield record
        elif on_reject:
            on_reject(record)
        else:
            raise SourceError(f"{record.origin}: {record.reason}")
