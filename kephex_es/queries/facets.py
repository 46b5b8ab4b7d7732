"""Facets: a selection's keyphrases, the values of its fields, and its spread over time."""

from collections import Counter
from struct import Struct

from kephex_es.errors import UsageError
from kephex_es.metadata import Kind
from kephex_es.queries import counting, dates, timelines
from kephex_es.queries.results import Facets, Interval, Value
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import Json, Target

_NARROW = {"float": Struct("f"), "half_float": Struct("e")}
_MOST_PLACES = 50


def facets(
    target: Target,
    selection: Selection,
    size: int,
    distinctive: bool = False,
    fields: list[str] | None = None,
    timeline: str | None = None,
    interval: Interval | None = None,
) -> Facets:
    if interval and interval not in dates.DAYS:
        raise UsageError(f"Unknown interval {interval!r}. Choose from: {', '.join(dates.DAYS)}.")
    if interval and not timeline:
        raise UsageError("An interval needs a timeline. Name a date field for it.")
    columns = [(field, kind, column) for field in fields or () for kind, column in target.counted(field).items()]
    also = {f"field{place}": _value_count(kind, column, size) for place, (_, kind, column) in enumerate(columns)}
    if timeline:
        also |= timelines.extent(target, timeline)
    found = counting.leading(target, selection, size, distinctive, also)

    values: dict[str, Counter[str]] = {field: Counter() for field in fields or ()}
    error_bound = found.error_bound
    for place, (field, kind, column) in enumerate(columns):
        result, mapped = found.aggregations[f"field{place}"], target.layout.mapped[column]["type"]
        values[field].update({_written(kind, mapped, bucket): bucket["doc_count"] for bucket in result["buckets"]})
        error_bound = max(error_bound, result["doc_count_error_upper_bound"])
    return Facets(
        found.total,
        found.facets,
        error_bound,
        {field: [Value(*pair) for pair in counts.most_common(size)] for field, counts in values.items()},
        timelines.timeline(target, selection, timeline, interval, found.aggregations) if timeline else None,
    )


def _value_count(kind: Kind, column: str, size: int) -> Json:
    return counting.terms(column, size, **({"format": "strict_date_optional_time"} if kind == "date" else {}))


def _written(kind: Kind, mapped: str, bucket: Json) -> str:
    """A counted value as a filter takes it."""
    if kind == "number":
        number = _as_given(bucket["key"], _NARROW[mapped]) if mapped in _NARROW else bucket["key"]
        return str(number).removesuffix(".0")
    if kind == "date":
        return bucket["key_as_string"].removesuffix("T00:00:00.000Z")
    return bucket["key_as_string" if kind == "boolean" else "key"]


def _as_given(number: float, precision: Struct) -> float:
    """The shortest number that is stored as this one: the engine reports a ``float`` of 9.99 as 9.989999771118164."""
    shorter = (round(number, places) for places in range(_MOST_PLACES))
    return next((short for short in shorter if precision.pack(short) == precision.pack(number)), number)
