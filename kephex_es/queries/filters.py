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
        return [{"terms": {OVERFLOW: [metadata.overflow_term(field, value)]}}]
    columns = target.columns(field)
    clauses: list[Json] = []
    if "keyword" in columns:
        clauses.append({"terms": {columns["keyword"]: sorted({written, value})}})
    number = _number(value)
    is_text = metadata.typed(field, value)[0] != "number"
    is_code = "keyword" in columns and is_text and value != str(number)  # 007 is not 7
    if "number" in columns and number is not None and not is_code:
        clauses.append({"terms": {columns["number"]: [number]}})
    if "date" in columns and (span := dates.span(value)):
        clauses.append(_dated(columns["date"], gte=span[0], lt=span[1]))
    if "boolean" in columns and value.lower() in ("true", "false"):
        clauses.append({"term": {columns["boolean"]: value.lower() == "true"}})
    if not clauses:
        raise _unfit(field, value, columns)
    return clauses


def _compared(target: Target, field: str, operator: str, value: str) -> list[Json]:
    columns = {kind: column for kind, column in target.columns(field).items() if kind in ("number", "date")}
    if not columns:
        raise UsageError(f"The field {field!r} holds no numbers or dates, so it cannot take {operator}. Use = or !=.")
    if "number" in columns and (odd := _numbering_in(target, field)):
        raise UsageError(f"The field {field!r} holds {odd!r}, which is no number, so it cannot take {operator}. Use =.")
    clauses: list[Json] = []
    if "number" in columns and (number := _number(value)) is not None:
        clauses.append({"range": {columns["number"]: {_BOUNDS[operator]: number}}})
    if "date" in columns and (span := dates.span(value)):
        start, end = span
        bounds = {">=": {"gte": start}, ">": {"gte": end}, "<=": {"lt": end}, "<": {"lt": start}}
        clauses.append(_dated(columns["date"], **bounds[operator]))
    if not clauses:
        raise _unfit(field, value, columns)
    return clauses


def _numbering_in(target: Target, field: str) -> str | None:
    """A value such as 3.10 or 3.1.2, which a comparison of numbers would pass over."""
    if not (metadata.is_numbering(field) and (column := target.columns(field).get("keyword"))):
        return None
    values = {"terms": {"field": column, "include": r"[0-9]+\.[0-9].*", "size": 1}}
    buckets = target.search({"size": 0, "aggs": {"values": values}})["aggregations"]["values"]["buckets"]
    return buckets[0]["key"] if buckets else None


def _dated(column: str, **bounds: int) -> Json:
    return {"range": {column: {**bounds, "format": "epoch_millis"}}}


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
