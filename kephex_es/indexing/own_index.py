"""Documents as an index of ours stores them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import orjson

from kephex_es import metadata
from kephex_es.documents import Document
from kephex_es.dotted import joined_text
from kephex_es.engine import Action, Connection, Failure, path
from kephex_es.indexing.mapping import filterable
from kephex_es.indexing.targets import digest_of, fetch
from kephex_es.layout import DIGEST, ID, Layout, escape, fields_of, is_annotated

_RESERVED = re.compile(
    r"_(id|index|type|source|routing|version|seq_no|primary_term|field_names|ignored|ignored_source|size|tier|tsid"
    r"|doc_count|feature|nested_path|data_stream_timestamp|index_mode|inference_fields|recovery_source|parent_join"
    r"|ts_routing_hash)(\..*)?|kephex(\..*)?|(.*\.)?[\s\x00-\x1f]*(\..*)?",
    re.DOTALL,
)
"""Keys that an engine refuses at the top of a document: its own, ours, and paths with a blank step."""


@dataclass(frozen=True)
class OwnIndex:
    connection: Connection
    bulk_params: ClassVar[Mapping[str, str]] = {}

    def key(self, document: Document) -> str:
        return document.id

    def digest(self, document: Document) -> str:
        return digest_of([document.id, document.title_field, document.text_fields, _unmarked(document.fields)])

    def stored_digests(self, layout: Layout, documents: Sequence[Document]) -> Sequence[str | None]:
        """As of the last refresh. They are read from doc values, which spares the engine unpacking each document."""
        ids = [document.id for document in documents]
        search = {"query": {"ids": {"values": ids}}, "size": len(ids), "sort": ["_doc"]}
        search |= {"stored_fields": "_none_", "docvalue_fields": [ID, DIGEST]}
        hits = self.connection.request("POST", path(layout.index, "_search"), search)["hits"]["hits"]
        found = (hit.get("fields", {}) for hit in hits)
        stored = {fields[ID][0]: fields[DIGEST][0] for fields in found if ID in fields and DIGEST in fields}
        return list(map(stored.get, ids))

    def old_versions(self, layout: Layout, ids: Sequence[str]) -> list[Document]:
        hits = fetch(self.connection, layout, [{"_id": id} for id in ids])
        return [stored_document(layout, hit) for hit in hits if hit["found"]]

    def action(self, layout: Layout, document: Document, added: dict[str, Any]) -> Action:
        fields, language, analysed = _unmarked(document.fields), added["language"], layout.analysed
        moved = {key: value for key, value in fields.items() if _is_refused(key, value, analysed)}
        if moved:
            added["moved"] = moved
            fields = {key: value for key, value in fields.items() if key not in moved}
        prose = filter(None, (document.title_field, *document.text_fields))
        if elsewhere := [name for name in prose if analysed.get(name) != language or name in moved]:
            added["text"] = {language: joined_text(document.fields, elsewhere)}
        for name, kind, value in filterable(document):
            if kind in layout.columns.get(name, ()):
                added.setdefault(kind, {}).setdefault(escape(name), []).append(value)
            else:
                added.setdefault("overflow", []).append(metadata.overflow_term(name, value))
        return Action(document.id, orjson.dumps(fields | {"kephex": added}), tag=document)

    def reason(self, layout: Layout, failure: Failure) -> str:
        return f"the engine refused it: {failure.reason}"


def stored_document(layout: Layout, hit: dict[str, Any]) -> Document:
    """The document that `hit` was made from. One that something else wrote is read like the rest of the index."""
    fields = fields_of(hit["_source"])
    paths = hit["_source"].get("kephex") or {"title_field": layout.title_field, **layout.meta}
    title_field, text_fields = paths.get("title_field"), tuple(paths.get("text_fields", ()))
    title, text = joined_text(fields, filter(None, [title_field])), joined_text(fields, text_fields)
    return Document(hit["_id"], title, text, fields, f"{layout.name}/{hit['_id']}", title_field, text_fields)


def _unmarked(fields: dict[str, Any]) -> dict[str, Any]:
    """`fields` without what we once added to them, as an export of one of our indices has it."""
    return fields_of(fields) if is_annotated(fields) else fields


def _is_refused(key: str, value: Any, analysed: dict[str, str]) -> bool:
    if key in analysed:
        return type(value) is not str and _holds_object(value)
    return key.partition(".")[0] in analysed or (
        (key == "kephex" or not key.isalnum()) and bool(_RESERVED.fullmatch(key))
    )


def _holds_object(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_object, value)))
