"""Turning whatever a record holds into values that JSON can carry."""

import base64
import dataclasses
import datetime
import decimal
import enum
import math
from collections.abc import Collection, Mapping
from typing import Any

from kephex_es.sources import limits


def plain(value: Any, depth: int = 0) -> Any:
    """A copy made of JSON's types. A number that JSON parsers would round becomes a string of its digits."""
    if depth > limits.NESTING:
        raise limits.too_deep()
    if type(value) is dict:  # the common cases come first, and plain ASCII text costs no call
        return {
            key if type(key) is str and key.isascii() else _key(key): (
                item if type(item) is str and item.isascii() else plain(item, depth + 1)
            )
            for key, item in value.items()
        }
    if type(value) is list:
        return [item if type(item) is str and item.isascii() else plain(item, depth + 1) for item in value]
    match value:
        case None | bool():
            return value
        case enum.Enum():
            return plain(value.value, depth)
        case str():
            return plain_text(value)
        case int():
            return int(value) if -(1 << 63) <= value < 1 << 63 else str(decimal.Decimal(value))
        case float():
            return float(value) if math.isfinite(value) else None
        case Mapping():
            return plain(dict(value), depth)
        case list() | tuple():
            return plain(list(value), depth)
    return plain(_simpler(value), depth + 1)


def plain_text(text: str) -> str:
    """Halves of a surrogate pair are joined, and one that stands alone becomes U+FFFD."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return str(text)


def _key(key: Any) -> str:
    return plain_text(key if isinstance(key, str) else str(plain(key)))


def _simpler(value: Any) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):  # how pandas says "missing"
        return None
    match value:
        case datetime.date() | datetime.time():
            return value.isoformat()
        case decimal.Decimal():
            return _number(value)
        case bytes() | bytearray() | memoryview():
            try:
                return str(value, "utf-8")
            except UnicodeDecodeError:
                return base64.b64encode(value).decode()
        case set() | frozenset():
            return sorted(value, key=repr)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        simpler = str(value) if getattr(value, "dtype", None) == "datetime64[ns]" else value.tolist()
        return str(value) if type(simpler) is type(value) else simpler
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return list(value) if isinstance(value, Collection) else str(value)


def _number(value: decimal.Decimal) -> float | str | None:
    if not value.is_finite():
        return None
    return float(value) if decimal.Decimal(repr(float(value))) == value else str(value)
