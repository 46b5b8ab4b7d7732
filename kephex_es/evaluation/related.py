"""Scoring related lists on a collection whose groups are known, beside the engine's `more_like_this`."""

import hashlib
import math
import secrets
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson

from kephex_es import metadata
from kephex_es.documents import Document
from kephex_es.engine import Action, Connection, bulk, has_analyzer, path
from kephex_es.errors import EngineError, NotFoundError, UsageError
from kephex_es.index import Index
from kephex_es.languages import ANALYZERS
from kephex_es.queries import Mix
from kephex_es.settings import Settings

DEPTH = 10
MOST_QUESTIONS = 500
MORE_LIKE_THIS: dict[str, dict[str, Any]] = {
    "more_like_this": {},
    "more_like_this, tuned": {
        "min_term_freq": 1,
        "min_doc_freq": 2,
        "max_query_terms": 50,
        "minimum_should_match": "1",
    },
}

Method = Callable[[str], list[str]]
"""From a document's id to the ids of the documents related to it, best first."""


@dataclass(frozen=True)
class RelatedScore:
    method: str
    ndcg: float
    """nDCG@10, out of 100."""
    median_ms: float
    p95_ms: float


def score_related(
    documents: Sequence[Document],
    group_field: str,
    connection: Connection,
    settings: Settings | None = None,
    mixes: Mapping[str, Mix] | None = None,
) -> list[RelatedScore]:
    """Score each of `mixes` and `more_like_this`. Two documents are related if they share a value of `group_field`.

    Only titles and texts are indexed, in scratch indices that are removed afterwards.
    """
    truth = relatives({document.id: _groups(document, group_field) for document in documents})
    if not truth:
        raise UsageError(f"No two documents share a value of {group_field!r}. Name the field that holds their groups.")
    if any(group_field in (document.title_field, *document.text_fields) for document in documents):
        raise UsageError(f"The groups in {group_field!r} are part of the text, which would give the answers away.")
    with contenders(documents, connection, settings or Settings(), mixes or {"kephex": Mix()}) as methods:
        return compare(methods, truth)


def relatives(groups: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    """The documents to ask about, chosen by a hash of their id, each with the documents related to it."""
    members = defaultdict(set)
    for id, names in groups.items():
        for name in names:
            members[name].add(id)
    askable = {id for group in members.values() if len(group) > 1 for id in group}
    asked = sorted(askable, key=lambda id: hashlib.sha256(id.encode()).digest())[:MOST_QUESTIONS]
    return {id: {other for name in groups[id] for other in members[name] if other != id} for id in asked}


def ndcg(found: Sequence[str], right: set[str]) -> float:
    discounts = [1 / math.log2(rank + 1) for rank in range(1, DEPTH + 1)]
    gained = sum(discount for discount, id in zip(discounts, found, strict=False) if id in right)
    return gained / sum(discounts[: len(right)])


def compare(methods: Mapping[str, Method], truth: Mapping[str, set[str]]) -> list[RelatedScore]:
    """The methods take turns, so that a busy or cold engine slows them alike."""
    gains: dict[str, list[float]] = {name: [] for name in methods}
    times: dict[str, list[float]] = {name: [] for name in methods}
    for id, right in truth.items():
        for name, method in methods.items():
            started = time.perf_counter()
            found = method(id)
            times[name].append(1000 * (time.perf_counter() - started))
            gains[name].append(ndcg(found, right))
    return [
        RelatedScore(
            name,
            round(100 * statistics.fmean(gains[name]), 2),
            round(statistics.median(times[name]), 2),
            round(sorted(times[name])[len(truth) * 95 // 100], 2),
        )
        for name in methods
    ]


@contextmanager
def contenders(
    documents: Sequence[Document], connection: Connection, settings: Settings, mixes: Mapping[str, Mix]
) -> Iterator[dict[str, Method]]:
    """Each method, for as long as the scratch indices exist."""
    index = Index(_scratch_name(), connection=connection)
    try:
        index.add(({"id": each.id, "title": each.title, "text": each.text} for each in documents), settings=settings)
        ours: dict[str, Method] = {label: partial(_related, index, mix) for label, mix in mixes.items()}
        with more_like_this(documents, connection, settings.language) as theirs:
            yield ours | theirs
    finally:
        with suppress(NotFoundError):
            index.drop()


@contextmanager
def more_like_this(
    documents: Iterable[Document], connection: Connection, language: str | None
) -> Iterator[dict[str, Method]]:
    """Each variant of it, on a scratch index of plain text."""
    name = _scratch_name()
    try:
        _load_plain(connection, name, documents, language)
        yield {label: partial(_more_like_this, connection, name, options) for label, options in MORE_LIKE_THIS.items()}
    finally:
        connection.request("DELETE", path(name), params={"ignore_unavailable": True})


def _scratch_name() -> str:
    return f"kephex-eval-{secrets.token_hex(6)}"


def _groups(document: Document, field: str) -> list[str]:
    return [str(value) for name, _, value in metadata.values(document.fields) if name == field]


def _load_plain(connection: Connection, name: str, documents: Iterable[Document], language: str | None) -> None:
    analyzer = ANALYZERS.get(language or "en", "standard")
    text = {"type": "text", "analyzer": analyzer if has_analyzer(connection, analyzer) else "standard"}
    connection.request("PUT", path(name), {"mappings": {"properties": {"text": text}}})
    actions = (Action(each.id, orjson.dumps({"text": f"{each.title}\n{each.text}"})) for each in documents)
    for receipt in bulk(connection, name, actions):
        for failure in receipt.failures:
            raise EngineError(f"The engine refused the document {failure.action.id!r}: {failure.reason}.")
    connection.request("POST", path(name, "_refresh"))


def _related(index: Index, mix: Mix, id: str) -> list[str]:
    return [relative.id for relative in index.related_each([id], size=DEPTH, mix=mix)[id]]


def _more_like_this(connection: Connection, name: str, options: dict[str, Any], id: str) -> list[str]:
    query = {"more_like_this": {"fields": ["text"], "like": [{"_id": id}], **options}}
    reply = connection.request("POST", path(name, "_search"), {"query": query, "size": DEPTH, "_source": False})
    return [hit["_id"] for hit in reply["hits"]["hits"]]
