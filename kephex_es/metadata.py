"""Making the user's fields filterable, whatever types they hold.

A mapped field has one type, and a document that disagrees is refused. So the user's fields stay unmapped, and each
value is copied to a *column* for its kind: ``"issued": "2021-04-05"`` to ``kephex.date.issued``, and
``"issued": "spring"`` to ``kephex.keyword.issued``.
"""

import math
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal

Kind = Literal["keyword", "number", "date", "boolean"]
Value = tuple[str, Kind, Any]
"""A field's dotted name, a kind, and a value as a column of that kind takes it."""

KINDS: tuple[Kind, ...] = ("keyword", "number", "date", "boolean")
LONGEST_NAME = 200
LONGEST_VALUE = 1000
_EXACT_INTEGERS = 2**53
_SHORTEST_VECTOR = 64

_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,15})")
_FLOAT = re.compile(r"-?((0|[1-9][0-9]{0,14})?\.[0-9]{1,20}([eE][-+]?[0-9]{1,3})?|[1-9][eE][-+][0-9]{1,3})")
"""Codes such as 12E3 have neither a point nor a signed exponent."""
_NUMBERING = re.compile(r"((?<![a-z])(version|release|revision)|(^|\.)(section|chapter|clause))s?[ _-]?(no|number)?$")
"""The name of a field in which 3.10 is not 3.1."""
_MONTH = re.compile(r"[12][0-9]{3}-(0[1-9]|1[0-2])")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}.*)?")
_NATIVE_TYPES: dict[Kind, str] = {
    "keyword": "keyword constant_keyword wildcard ip version",
    "number": "long integer short byte double float half_float scaled_float unsigned_long",
    "date": "date date_nanos",
    "boolean": "boolean",
}


def typed(name: str, value: str | float | bool) -> tuple[Kind, Any]:
    """The kind of column that a field's `value` belongs in, and its form there. Text may be a number or a date."""
    if isinstance(value, bool):
        return "boolean", value
    if not isinstance(value, str):
        return ("keyword", str(value)) if isinstance(value, int) and abs(value) > _EXACT_INTEGERS else ("number", value)
    if value >= ":":  # it starts with neither a digit nor a sign
        return "keyword", value
    if _INTEGER.fullmatch(value):
        return typed(name, int(value))
    if _FLOAT.fullmatch(value) and math.isfinite(float(value)):
        is_ambiguous = value.endswith("0") and not float(value).is_integer() and is_numbering(name)
        return ("keyword", value) if is_ambiguous else ("number", float(value))
    if _MONTH.fullmatch(value):
        return "date", value
    if _DATE.fullmatch(value):
        try:
            moment = datetime.fromisoformat(value)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
        except ValueError, OverflowError:
            return "keyword", value
        return "date", value if len(value) == len("2021-04-05") else moment.isoformat(timespec="milliseconds")
    return "keyword", value


@lru_cache(maxsize=1_000)
def is_numbering(name: str) -> bool:
    return bool(_NUMBERING.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def overflow_term(name: str, value: str | float | bool) -> str:
    """The term that stands for a value of a field that has no column."""
    kind, form = typed(name, value)
    if kind == "number" and form == int(form):
        form = int(form)
    return f"{name.replace('=', '==')}={str(form).lower() if kind == 'boolean' else form}"


def values(fields: dict[str, Any], skip: Collection[str | None] = (), prefix: str = "") -> Iterator[Value]:
    """Every value in `fields` that is worth filtering on: not prose, and not an embedding."""
    for key, held in fields.items():
        name = f"{prefix}{key}"
        if name in skip or not 0 < len(name) <= LONGEST_NAME:
            continue
        items = held if isinstance(held, list) else (held,)
        if len(items) >= _SHORTEST_VECTOR and isinstance(items[0], float):
            continue
        for item in items:
            if isinstance(item, dict):
                yield from values(item, skip, f"{name}.")
            elif isinstance(item, list):
                yield from values({key: item}, skip, prefix)
            elif isinstance(item, int | float) or (isinstance(item, str) and 0 < len(item) <= LONGEST_VALUE):
                yield name, *typed(name, item)


def native_columns(mapping: dict[str, Any], prefix: str = "") -> dict[str, dict[Kind, str]]:
    """The columns of an index that the user mapped: its exact-valued fields, or such a sub-field of a text field."""
    columns: dict[str, dict[Kind, str]] = {}
    for key, field in mapping.get("properties", {}).items():
        name = prefix + key
        if name == "kephex" or field.get("type") == "nested":
            continue
        columns |= native_columns(field, f"{name}.")
        variants = {name: field} | {f"{name}.{step}": sub for step, sub in field.get("fields", {}).items()}
        for column, variant in variants.items():
            for kind, types in _NATIVE_TYPES.items():
                if variant.get("type") in types.split():
                    columns.setdefault(name, {}).setdefault(kind, column)
    return columns
