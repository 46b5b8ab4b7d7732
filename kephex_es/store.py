"""The corpus model in the cluster: counts that add up, and a manifest that lists them.

Parts are written first and the manifest last, so the model changes in one step or not at all.
"""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from itertools import batched
from typing import TYPE_CHECKING

import orjson

from kephex_es.engine import Action, Connection, bulk, path
from kephex_es.errors import EngineError, NotFoundError
from kephex_es.layout import KEYS, PHRASES, Layout, state_index

if TYPE_CHECKING:
    from kephex_es.corpus import Counts

CHUNK_BYTES = 256 << 10  # with room to spare under the 1 MB that proxies allow by default
MOST_PARTS = 16
UNCOUNTED = "uncounted"
_CHUNKS_A_REQUEST = 64
_HITS_A_REQUEST = 1_000


class MissingModelError(NotFoundError):
    """The state index was deleted, or left out of a snapshot."""


@dataclass(frozen=True)
class Manifest:
    parts: list[list[str]] = field(default_factory=list)
    """The ids of each part's chunks. The first part is the base, and the others are changes to it."""
    documents: int = 0
    words: int = 0
    ranked: int = 0
    """How many documents the index held when they were last all ranked together."""
    changes: int = 0
    """How many were added, changed or deleted since."""
    unfinished: str | None = None
    """Set while a run has documents to write: the checksum of its input, or `UNCOUNTED` if the model lacks some."""

    def after(self, changed: int) -> Manifest:
        """This manifest once `changed` more documents are written. If they dwarf the rest, drift starts from them."""
        earlier = self.ranked + self.changes
        if changed >= 10 * earlier:
            return replace(self, ranked=changed, changes=earlier)
        return replace(self, changes=self.changes + changed)


class ModelStore:
    def __init__(self, connection: Connection, name: str, model: str) -> None:
        self._connection = connection
        self._name = name
        self._index = state_index(name)
        self._model = model

    def manifest(self) -> Manifest:
        try:
            return Manifest(**self._connection.request("GET", path(self._index, "_doc", self._model))["_source"])
        except NotFoundError:
            raise self._missing() from None

    def counts(self) -> "Counts":
        try:
            return self._read(self.manifest())
        except MissingModelError:  # a writer may have merged the parts meanwhile
            return self._read(self.manifest())

    def commit(self, manifest: Manifest) -> None:
        self._write([Action(self._model, orjson.dumps(asdict(manifest)))])

    def with_change(self, manifest: Manifest, change: "Counts", total: "Counts") -> Manifest:
        """Store `change`, or `total` in place of all parts once they are many, and return the manifest to commit."""
        chunks = [len(part) for part in manifest.parts]
        merge = not chunks or len(chunks) >= MOST_PARTS or sum(chunks[1:]) > chunks[0] + MOST_PARTS
        parts = [self._write_part(total)] if merge else [*manifest.parts, self._write_part(change)]
        return replace(manifest, parts=parts, documents=int(total.documents), words=int(total.words))

    def _write_part(self, counts: "Counts") -> list[str]:
        data, part = counts.to_bytes(), f"{self._model}.{secrets.token_hex(4)}"
        starts = {f"{part}.{number}": start for number, start in enumerate(range(0, len(data), CHUNK_BYTES))}
        self._write(
            [
                Action(chunk, b'{"data":"%s"}' % b64encode(data[start : start + CHUNK_BYTES]))
                for chunk, start in starts.items()
            ]
        )
        return list(starts)

    def _write(self, actions: list[Action]) -> None:
        for receipt in bulk(self._connection, self._index, actions):
            for failure in receipt.failures:
                raise EngineError(f"Cannot store the corpus model in {self._index!r}: {failure.reason}.")

    def _read(self, manifest: Manifest) -> "Counts":
        from kephex_es.corpus import Counts

        return Counts.total(Counts.from_bytes(self._read_part(part)) for part in manifest.parts)

    def _read_part(self, chunks: list[str]) -> bytes:
        data = []
        for ids in batched(chunks, _CHUNKS_A_REQUEST):
            for chunk in self._connection.request("POST", path(self._index, "_mget"), {"ids": ids})["docs"]:
                if not chunk["found"]:
                    raise self._missing()
                data.append(b64decode(chunk["_source"]["data"]))
        return b"".join(data)

    def _missing(self) -> MissingModelError:
        return MissingModelError(
            f"The corpus model of {self._name!r} is missing from the index {self._index!r}. "
            f"Make it again with: kephex rebuild --index {self._name}"
        )


def new_model(connection: Connection, name: str) -> str:
    """Store an empty model, and return its id."""
    model = secrets.token_hex(4)
    ModelStore(connection, name, model).commit(Manifest(unfinished=UNCOUNTED))
    return model


def load_counts(connection: Connection, layout: Layout) -> "Counts":
    return ModelStore(connection, layout.name, layout.model).counts()


def stored_forms(connection: Connection, index: str, keys: Iterable[str]) -> dict[str, str]:
    """The facet values that `index` has for these identities. Each round asks for those not yet seen."""
    wanted = set(keys)
    found: dict[str, str] = {}
    while wanted:
        search = {
            "query": {"terms": {KEYS: sorted(wanted)}},
            "_source": [KEYS, PHRASES],
            "size": min(len(wanted), _HITS_A_REQUEST),
            "track_total_hits": False,
        }
        hits = connection.request("POST", path(index, "_search"), search)["hits"]["hits"]
        for hit in hits:
            added = hit["_source"]["kephex"]
            found.update(pair for pair in zip(added["keys"], added["phrases"], strict=False) if pair[0] in wanted)
        if len(hits) < min(len(wanted), _HITS_A_REQUEST) or wanted.isdisjoint(found):
            break
        wanted -= found.keys()
    return found
