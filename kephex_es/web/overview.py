"""Which of an index's fields the page shows without being asked."""

import re
from dataclasses import dataclass

from kephex_es.queries import Field, Reader, Value

_FIELDS_TRIED = 60
_VALUES_TRIED = 12
_MOST_FACETED = 4
_LONGEST_VALUE = 120
_OPERATOR = re.compile(r"[=<>]")
_PUBLISHED = re.compile(r"date|publish|issued|created", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Overview:
    """An index at a glance."""

    name: str
    documents: int
    fields: list[Field]
    """All that can be filtered on."""
    faceted: list[str]
    """The fields whose values split the collection best."""
    timeline: str | None
    """The date field to draw."""


def overview_of(reader: Reader) -> Overview:
    fields = [field for field in reader.fields() if not _OPERATOR.search(field.name)]
    dated = [field.name for field in fields if field.kind == "date"]
    others = [field.name for field in fields if field.name not in dated]
    counted = reader.facets(size=_VALUES_TRIED, fields=others[:_FIELDS_TRIED])
    # A field that holds several values a document covers no better than one that holds one.
    coverage = {name: min(_covered(values), counted.total) for name, values in counted.fields.items()}
    faceted = sorted(filter(coverage.__getitem__, coverage), key=lambda name: (-coverage[name], len(name)))
    timeline = min(dated, key=lambda name: (not _PUBLISHED.search(name), len(name)), default=None)
    return Overview(reader.name, counted.total, fields, faceted[:_MOST_FACETED], timeline)


def _covered(values: list[Value]) -> int:
    """How many documents have a value that recurs. Ids, addresses, prose and constants give 0."""
    recurring = [value for value in values if value.count > 1 and len(value.value) <= _LONGEST_VALUE]
    return sum(value.count for value in recurring) if 2 * len(recurring) >= len(values) > 1 else 0
