"""The ids of documents: the user's own, kept exactly, or made up so that a second run finds the same ones."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any

import orjson

from kephex_es.sources import limits
from kephex_es.sources.limits import BadRecordError


def given_id(value: Any) -> str | None:
    """The user's id as a string, or None where the field is empty."""
    if isinstance(value, dict) and len(value) == 1:  # MongoDB writes {"$oid": "..."}
        (value,) = value.values()
    if isinstance(value, dict | list):
        raise BadRecordError("its id is not a single value; name another field with --id-field")
    text = "" if value is None else value if isinstance(value, str) else orjson.dumps(value).decode()
    if len(text.encode()) > limits.ID_BYTES:
        raise BadRecordError(f"its id is longer than the limit of {limits.ID_BYTES} bytes")
    return text if text.strip() else None


def file_id(path: str | os.PathLike[str]) -> str:
    """The id of a file that is one document: its absolute path, so that an edit updates the document."""
    return place_id(os.path.realpath(path))


def place_id(real_path: str) -> str:
    name = os.fsencode(real_path.replace(os.sep, "/"))
    readable = name.decode(errors="backslashreplace")
    if len(readable.encode()) <= limits.ID_BYTES:
        return readable
    return f"{_digest(name)}…{readable[-100:]}"


class ContentIds:
    """Ids for records that have none.

    They follow content and not position, so inserting a row disturbs no other, and tomorrow's export under the same
    name cannot overwrite today's. Identical records are numbered.
    """

    def __init__(self, earlier: Mapping[str, int] | None = None) -> None:
        self.counts = dict(earlier or {})

    def __call__(self, record: dict[str, Any]) -> str:
        digest = _digest(orjson.dumps(record, option=orjson.OPT_SORT_KEYS))
        count = self.counts[digest] = self.counts.get(digest, 0) + 1
        return digest if count == 1 else f"{digest}-{count}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
