"""What a run needs from the index that it writes to, which is one of ours or the user's own."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import batched
from typing import Any, ClassVar, Protocol

import orjson

from kephex_es.documents import Document
from kephex_es.engine import Action, Connection, Failure, path
from kephex_es.layout import Layout

IDS_A_REQUEST = 1_000
_PAGE_CHARACTERS = 8_000_000


class Target(Protocol):
    bulk_params: ClassVar[Mapping[str, str]]

    @property
    def connection(self) -> Connection: ...

    def key(self, document: Document) -> str:
        """What tells documents apart."""

    def digest(self, document: Document) -> str:
        """Changes when the document has to be written again."""

    def stored_digests(self, layout: Layout, documents: Sequence[Document]) -> Sequence[str | None]: ...

    def old_versions(self, layout: Layout, ids: Sequence[str]) -> list[Document]:
        """These documents as they were counted, so far as that is still known."""

    def action(self, layout: Layout, document: Document, added: dict[str, Any]) -> Action:
        """The write that stores `document` with `added` under ``kephex``."""

    def reason(self, layout: Layout, failure: Failure) -> str | None:
        """Why a write failed, or None if it only seemed to."""


def fetch(
    connection: Connection, layout: Layout, wanted: list[dict[str, str]], only: str | None = None
) -> list[dict[str, Any]]:
    """Documents as they are now, refreshed or not."""
    hits = []
    for some in batched(wanted, IDS_A_REQUEST):
        body = {"docs": some}
        hits += connection.request("POST", path(layout.index, "_mget"), body, {"_source_includes": only})["docs"]
    return hits


def page_size(connection: Connection, index: str) -> int:
    """How many documents to read at a time, so that a page of books is no heavier than one of tweets."""
    search = {"query": {"function_score": {"random_score": {}}}, "size": 10}
    sample = connection.request("POST", path(index, "_search"), search)["hits"]["hits"]
    return max(1, min(IDS_A_REQUEST, _PAGE_CHARACTERS * len(sample) // len(repr(sample))))


def digest_of(value: Any) -> str:
    return sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
