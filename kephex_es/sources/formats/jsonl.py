"""JSON Lines: one object a line."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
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
NOT_AN_OBJECT = 'not a JSON object; a record looks like {"text": "..."}'
FENCE = re.compile(r"```\w*\s*")
"""What stays around data that was copied from a chat or a README."""
_GAP = re.compile(rf"(?:[\s,\ufeff\x1a\x1e]++|(?://|#)[^\n]*+|{FENCE.pattern})*+")
"""What may stand between records."""
_EXCERPT = 10_000
_LARGEST_EXACT = float(1 << 63)


def rows(source: Input, first_line: int = 1) -> Iterator[Row]:
    limit, name, loads = limits.RECORD_SIZE, source.name, orjson.loads
    for number, line in enumerate(source.lines(), first_line):
        if len(line) > limit:
            yield Reject(f"{name}:{number}", str(limits.too_large()), excerpt(line))
            continue
        if line == "\n":
            continue
        try:
            record = loads(line)
        except orjson.JSONDecodeError:
            record = None
        if type(record) is dict and _is_exact(record.values(), limits.NESTING):
            yield f"{name}:{number}", record
        else:
            yield from _repaired(source, f"{name}:{number}", line)


def pieces(source: Input, size: int) -> list[Callable[[Input], Iterator[Row]]]:
    """Runs of whole lines. In other encodings than UTF-8, a line break may be more or less than its byte."""
    found: list[Callable[[Input], Iterator[Row]]] = []
    if codecs.lookup(source.encoding).name in ("utf-8", "utf-8-sig"):
        with source.seekable() as file:
            line = 1
            while data := file.read(size) + file.readline(limits.RECORD_SIZE):
                if not data.endswith(b"\n") and file.read(1):
                    return []
                found.append(partial(_piece, file.tell() - len(data), len(data), line))
                line += data.count(b"\n") + (b"\r" in data and data.count(b"\r") - data.count(b"\r\n"))
    return found


def _piece(start: int, size: int, first_line: int, source: Input) -> Iterator[Row]:
    with source.seekable() as file:
        file.seek(start)
        return rows(replace(source, stream=io.BytesIO(file.read(size))), first_line)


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
        while (at := after_gap(line, at)) < len(line):
            value, at = LENIENT.raw_decode(line, at)
            if not isinstance(value, dict):
                raise BadRecordError(NOT_AN_OBJECT)
            yield origin, plain(value)
    except (BadRecordError, RecursionError, ValueError) as error:
        yield Reject(origin, reason(error), excerpt(line))


def after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return str(limits.too_deep() if isinstance(error, RecursionError) else error)


def excerpt(line: str) -> str:
    return plain_text(line[:_EXCERPT].rstrip("\n"))
