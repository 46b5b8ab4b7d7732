"""Documents of the user's own index, read and written back exactly as they are."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import orjson

from kephex_es.documents import Document, Reject
from kephex_es.dotted import joined_text
from kephex_es.engine import Action, Connection, Failure
from kephex_es.indexing.targets import digest_of, fetch
from kephex_es.layout import DIGEST, Layout, is_annotated

_LONGEST_SAFE_INTEGER = 18


@dataclass(slots=True)
class UserDocument(Document):
    stored_digest: str | None = None
    routing: str | None = None
    seq_no: int = 0
    primary_term: int = 0
    moved: Any = None
    """The user's fields under ``kephex``, in a document that was copied from an index of ours."""

    @property
    def routed(self) -> dict[str, str]:
        return {} if self.routing is None else {"routing": self.routing}


@dataclass(frozen=True)
class UserIndex:
    """Takes `UserDocument`s, and writes them whole: a partial update would keep the weights of old phrases."""

    connection: Connection
    model: str
    bulk_params: ClassVar[Mapping[str, str]] = {"pipeline": "_none"}  # they have been through it

    def key(self, document: Any) -> str:
        return repr((document.id, document.routing))

    def digest(self, document: Document) -> str:
        return digest_of([self.model, document.id, document.title, document.text])

    def stored_digests(self, layout: Layout, documents: Sequence[Any]) -> Sequence[str | None]:
        return [document.stored_digest for document in documents]

    def old_versions(self, layout: Layout, ids: Sequence[str]) -> list[Document]:
        return []  # the user has overwritten them

    def action(self, layout: Layout, document: Any, added: dict[str, Any]) -> Action:
        unchanged = {"if_seq_no": document.seq_no, "if_primary_term": document.primary_term, **document.routed}
        if document.moved:
            added["moved"] = document.moved
        return Action(document.id, _dumps(document.fields | {"kephex": added}), options=unchanged, tag=document)

    def reason(self, layout: Layout, failure: Failure) -> str | None:
        if failure.status != 409:
            return f"the engine refused it: {failure.reason}"
        document = failure.action.tag
        if failure.resent:
            [hit] = fetch(self.connection, layout, [{"_id": document.id, **document.routed}], DIGEST)
            if hit.get("_source") == {"kephex": {"digest": self.digest(document)}}:
                return None
        return "it was edited or deleted meanwhile, and that change was kept; run enrich again"


@dataclass(frozen=True, slots=True)
class _Number:
    """A number as it was written, which a float would round or respell."""

    digits: str

    def __str__(self) -> str:
        return self.digits


def exact_json(reply: bytes) -> Any:
    def integer(digits: str) -> int | _Number:
        return int(digits) if len(digits) <= _LONGEST_SAFE_INTEGER else _Number(digits)

    return json.loads(reply, parse_float=_Number, parse_int=integer)


def user_document(layout: Layout, hit: dict[str, Any]) -> UserDocument | Reject:
    fields, origin = hit["_source"], f"{layout.index}/{hit['_id']}"
    if "kephex" in fields and not is_annotated(fields):
        return Reject(origin, "it has a field of its own called 'kephex'", fields)
    added = fields.pop("kephex", {})
    try:
        _dumps(fields)
    except orjson.JSONEncodeError as error:
        return Reject(origin, f"it cannot be written back as it is ({error})", fields)
    title_fields, text_fields = layout.meta["title_fields"], tuple(layout.meta["text_fields"])
    return UserDocument(
        hit["_id"],
        joined_text(fields, title_fields),
        joined_text(fields, text_fields),
        fields,
        origin,
        layout.title_field,
        text_fields,
        stored_digest=added.get("digest"),
        routing=hit.get("_routing"),
        seq_no=hit["_seq_no"],
        primary_term=hit["_primary_term"],
        moved=added.get("moved"),
    )


def _dumps(fields: dict[str, Any]) -> bytes:
    return orjson.dumps(
        fields, default=lambda number: orjson.Fragment(number.digits), option=orjson.OPT_PASSTHROUGH_DATACLASS
    )
