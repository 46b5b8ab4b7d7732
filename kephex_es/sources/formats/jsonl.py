"""JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import orjson

from kephex_es.documents import Reject
from kephex_es.sources import limits
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.records import Row
from kephex_es.sources.streams import Input
from kephex_es.sources.values import plain, plain_text

LENIENT = json.JSONDecoder(strict=False)
"""Slower than orjson, but it takes NaN, lone surrogates, raw tabs and integers of any size."""
_EXCERPT = 10_000
_LARGEST_EXACT = float(1 << 63)


def rows(source: Input, first_line: int = 1) -> Iterator[Row]:
    limit, name, loads = limits.RECORD_SIZE, source.name, orjson.loads
    lines = iter(partial(source.text().readline, limit + 1), "")
    for number, line in enumerate(lines, first_line):
        if len(line) > limit and line[-1] != "\n":
            yield Reject(f"{name}:{number}", str(limits.too_large()), excerpt(line))
            next((rest for rest in lines if rest[-1] == "\n"), None)
            continue
        try:
            record = loads(line)
        except orjson.JSONDecodeError:
            record = None
        if type(record) is dict and _is_exact(record.values(), limits.NESTING):
            yield f"{name}:{number}", record
        else:
            yield from _repaired(source, f"{name}:{number}", line)


def _is_exact(values: Iterable[Any], levels: int) -> bool:
    """Whether values are within the nesting limit and free of the floats that orjson makes of huge integers."""
    for value in values:
        kind = type(value)
        if kind is str:
            continue
        if kind is list or kind is dict:
            if levels == 1 or not _is_exact(value if kind is list else value.values(), levels - 1):
                return False
        elif (kind is float or kind is int) and not -_LARGEST_EXACT < value < _LARGEST_EXACT:
            return False
    return True


def _repaired(source: Input, origin: str, line: str) -> Iterator[Row]:
    """The records of a line that orjson refused. Joining files leaves byte order marks, and two objects on a line."""
    at = 0
    try:
        source.check_decoded(line)
        while rest := line[at:].lstrip(" \t\n,\ufeff\x1a\x1e"):
            value, at = LENIENT.raw_decode(line, len(line) - len(rest))
            if not isinstance(value, dict):
                raise BadRecordError(NOT_AN_OBJECT)
            yield origin, plain(value)
    except (BadRecordError, RecursionError, ValueError) as error:
        yield Reject(origin, reason(error), excerpt(line))


NOT_AN_OBJECT = 'not a JSON object; a record looks like {"text": "..."}'


def reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return str(limits.too_deep() if isinstance(error, RecursionError) else error)


def excerpt(line: str) -> str:
    return plain_text(line[:_EXCERPT].rstrip("\n"))
