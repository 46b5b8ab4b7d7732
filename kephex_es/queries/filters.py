"""Conditions on the user's own fields: ``section=energy``, ``words>500``, ``issued<=2021-04``."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

from kephex_es import metadata
from kephex_es.errors import UsageError
from kephex_es.layout import OVERFLOW
from kephex_es.queries import dates
from kephex_es.queries.target import Json, Target, any_of, several

Where = str | Iterable[str] | Mapping[str, Any]
"""Conditions as text, or a mapping from each field to its value or its list of alternatives."""

_CONDITION = re.compile(r"(.+?)(>=|<=|!=|==?|>|<)(.*)", re.DOTALL)
_BOUNDS = {">=": "gte", ">": "gt", "<=": "lte", "<": "lt"}
_REST_OF_DATE = "(-[0-9]{2}){0,2}(T[0-9]{2}:.*)?"
_LONG_INTEGER, _NUMBERING = "-?[1-9][0-9]{15,}", r"[0-9]+\.[0-9].*"
_EXPECTED = {"number": "a number", "date": "a date such as 2021, 2021-04 or 2021-04-05", "boolean": "true or false"}


def filters(target: Target, where: Where) -> list[Json]:
    """The clauses that must all hold. Several ``=`` on one field are alternatives."""
    clauses: list[Json] = []
    alternatives: dict[str, list[Json]] = {}
    for field, operator, value in _conditions(where):
        if operator in _BOUNDS:
            clauses.append(any_of(_compared(target, field, operator, value.strip())))
        elif operator == "!=":
            clauses.append({"bool": {"must_not": _equal(target, field, value)}})
        else:
            alternatives.setdefault(field, []).extend(_equal(target, field, value))
    return [*(any_of(_merged(equal)) for equal in alternatives.values()), *clauses]


def _merged(alternatives: list[Json]) -> list[Json]:
    """One clause for all the values of a column, since a query may have only 1,024."""
    values: dict[str, list[Any]] = {}
    for clause in alternatives:
        for column, listed in clause.get("terms", {}).items():
            values.setdefault(column, []).extend(listed)
    others = [clause for clause in alternatives if "terms" not in clause]
    return [*({"terms": {column: listed}} for column, listed in values.items()), *others]


def _conditions(where: Where) -> Iterator[tuple[str, str, str]]:
    if isinstance(where, Mapping):
        for field, wanted in where.items():
            values = wanted if isinstance(wanted, list | tuple | set) else [wanted]
            if not values or None in values:
                raise UsageError(f"The filter on {field!r} has no value.")
            yield from ((field, "=", _written(value)) for value in values)
        return
    for condition in several(where):
        parts = _CONDITION.fullmatch(condition)
        if not parts or not parts[3].strip():
            raise UsageError(f"Cannot read the filter {condition!r}. Write FIELD=VALUE, or use !=, >=, <=, > or <.")
        yield parts[1].strip(), parts[2], parts[3]


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if isinstance(value, date) else str(value)


def _equal(target: Target, field: str, written: str) -> list[Json]:
    """A clause for each of the field's columns that could hold this value."""
    value = written.strip()
    if target.has_overflowed(field):
        return [_overflowed(field, value)]
    columns = target.columns(field)
    clauses: list[Json] = []
    if "keyword" in columns:
        if len(value) > (most := target.layout.mapped[columns["keyword"]].get("ignore_above", math.inf)):
            raise UsageError(f"The mapping of {field!r} has ignore_above, so no value over {most} characters is found.")
        clauses.append({"terms": {columns["keyword"]: sorted({written, value})}})
    number = _number(value)
    if "number" in columns and number is not None and not ("keyword" in columns and _is_code(field, value, number)):
        clauses.append({"terms": {columns["number"]: [number]}})
    if "date" in columns and (span := dates.span(value)):
        clauses += _dated(target, field, gte=span[0], lt=span[1])
    if "boolean" in columns and value.lower() in ("true", "false"):
        clauses.append({"term": {columns["boolean"]: value.lower() == "true"}})
    if not clauses:
        raise _unfit(field, value, columns)
    return clauses


def _is_code(field: str, value: str, number: float) -> bool:
    """007 is not 7, and a long integer is not the double nearest to it."""
    return metadata.typed(field, value)[0] != "number" and (value != str(number) or number != float(number))


def _overflowed(field: str, value: str) -> Json:
    term = metadata.overflow_term(field, value)
    if ":" in value or not dates.span(value):
        return {"terms": {OVERFLOW: [term]}}
    return {"regexp": {OVERFLOW: re.sub(r"\W", r"\\\g<0>", term) + _REST_OF_DATE}}


def _compared(target: Target, field: str, operator: str, value: str) -> list[Json]:
    columns = {kind: column for kind, column in target.columns(field).items() if kind in ("number", "date")}
    if ("number" in columns or not columns) and (odd := _number_held_as_text(target, field)):
        raise UsageError(f"The field {field!r} holds {odd!r} as text, so it cannot take {operator}. Use = or !=.")
    if not columns:
        raise UsageError(f"The field {field!r} holds no numbers or dates, so it cannot take {operator}. Use = or !=.")
    clauses: list[Json] = []
    if "number" in columns and (number := _number(value)) is not None:
        clauses.append({"range": {columns["number"]: {_BOUNDS[operator]: number}}})
    if "date" in columns and (span := dates.span(value)):
        start, end = span
        bounds = {">=": {"gte": start}, ">": {"gte": end}, "<=": {"lt": end}, "<": {"lt": start}}
        clauses += _dated(target, field, **bounds[operator])
    if not clauses:
        raise _unfit(field, value, columns)
    return clauses


def _number_held_as_text(target: Target, field: str) -> str | None:
    """A value that a comparison would pass over: an integer too long for a double, or a version such as 3.10."""
    odd = [_NUMBERING] if metadata.is_numbering(field) else []
    if not target.layout.enriched:  # the user's own mapping may hold them as longs
        odd.append(_LONG_INTEGER)
    if not (odd and (column := target.columns(field).get("keyword")) and target.layout.can_count(field)):
        return None
    values = {"terms": {"field": column, "include": "|".join(odd), "size": 1}}
    buckets = target.search({"size": 0, "aggs": {"values": values}})["aggregations"]["values"]["buckets"]
    return buckets[0]["key"] if buckets else None


def _dated(target: Target, field: str, **bounds: int) -> list[Json]:
    """For the dates, and any bare years among them, from the moment `gte` and before the moment `lt`."""
    clauses: list[Json] = [{"range": {target.columns(field)["date"]: {**bounds, "format": "epoch_millis"}}}]
    if column := target.bare_years(field):
        clauses.append({"range": {column: dates.years(**bounds)}})
    return clauses


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    if text.lstrip("-").isdecimal() and abs(number) < 2**63:
        return int(text)
    return number if math.isfinite(number) else None


def _unfit(field: str, value: str, kinds: Iterable[str]) -> UsageError:
    return UsageError(f"The field {field!r} takes {', or '.join(_EXPECTED[kind] for kind in kinds)}, not {value!r}.")
