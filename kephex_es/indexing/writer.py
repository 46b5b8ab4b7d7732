"""The right to write to one index, and the tidying that goes with it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from kephex_es.engine import Action, Connection, bulk, path, scroll
from kephex_es.errors import EngineError, KephexError, NotFoundError, UsageError
from kephex_es.indexing import generations, lock
from kephex_es.indexing.creation import create_index
from kephex_es.indexing.lock import WriterLock
from kephex_es.indexing.mapping import shipped
from kephex_es.layout import PHRASES, Layout, state_index
from kephex_es.store import Manifest, MissingModelError, ModelStore

LONGEST_NAME = 255 - len(".kephex.12345678")


@dataclass(frozen=True)
class Writer:
    connection: Connection
    name: str
    lock: WriterLock

    def live(self) -> Layout | None:
        return find(self.connection, self.name)

    def store(self, layout: Layout) -> ModelStore:
        return ModelStore(self.connection, self.name, layout.model)

    def refresh(self, layout: Layout) -> None:
        self.connection.request("POST", path(layout.index, "_refresh"))

    def count(self, layout: Layout, query: dict[str, Any] | None = None) -> int:
        self.refresh(layout)
        return self.connection.request("POST", path(layout.index, "_count"), query and {"query": query})["count"]

    def fingerprint(self, layout: Layout) -> tuple[int, float]:
        """Changes with any write to the index, whoever makes it."""
        documents = self.count(layout)
        search = {"size": 0, "aggs": {"writes": {"sum": {"field": "_seq_no"}}}}
        reply = self.connection.request("POST", path(layout.index, "_search"), search)
        return documents, reply["aggregations"]["writes"]["value"]

    def has_phrases(self, layout: Layout) -> bool:
        return self.count(layout, {"exists": {"field": PHRASES}}) > 0

    def commit(self, layout: Layout, manifest: Manifest) -> None:
        self.lock.check()
        self.store(layout).commit(manifest)

    def finish(self, layout: Layout) -> None:
        """Make what was written searchable, and note that nothing is outstanding."""
        self.refresh(layout)
        if (manifest := self.store(layout).manifest()).unfinished:
            self.commit(layout, replace(manifest, unfinished=None))

    def sweep(self) -> None:
        """Remove the generations and the parts of models that are no longer in use."""
        live = find(self.connection, self.name, any_index=True)
        layouts = generations.existing(self.connection, self.name)
        self.lock.check()
        if live and live.is_known:
            spent = [layout for layout in layouts if generations.is_spent(layout, live)]
            layouts = [live, *(layout for layout in layouts if layout not in spent)]
        else:
            spent = []
        self._sweep_state({layout.model for layout in layouts})
        for layout in spent:  # last, so that the searches that began on it have had time to end
            generations.remove(self.connection, layout.index)

    def _sweep_state(self, models: set[str]) -> None:
        wanted = {lock.DOCUMENT, *models}
        for model in models:
            with suppress(MissingModelError):
                wanted.update(*ModelStore(self.connection, self.name, model).manifest().parts)
        state = state_index(self.name)
        self.connection.request("POST", path(state, "_refresh"))
        stored = {hit["_id"] for page in scroll(self.connection, state, {"_source": False}, 10_000) for hit in page}
        list(bulk(self.connection, state, (Action(id, op="delete") for id in stored - wanted)))


@contextmanager
def writing(connection: Connection, name: str) -> Iterator[Writer]:
    """Lock `name` against other writers, and clear away what a killed run has left, and what this one leaves."""
    ensure_state(connection, name)
    with WriterLock(connection, name) as held:
        writer = Writer(connection, name, held)
        if len(generations.existing(connection, name)) > 1:
            writer.sweep()
        try:
            yield writer
        except EngineError:
            raise  # the engine is in no state to be tidied, so the next run will do it
        except BaseException:
            with suppress(KephexError):
                writer.sweep()
            raise
        writer.sweep()


def ensure_state(connection: Connection, name: str) -> None:
    if len(name.encode()) > LONGEST_NAME:
        raise UsageError(f"The name of the index is too long. Use at most {LONGEST_NAME} bytes.")
    if not has_state(connection, name):
        create_index(connection, state_index(name), shipped("state"))


def has_state(connection: Connection, name: str) -> bool:
    state = state_index(name)
    try:
        found = connection.request("GET", path(state, "_mapping"))
    except NotFoundError:
        return False
    if "kephex_state" not in found.get(state, {}).get("mappings", {}).get("_meta", {}):
        raise KephexError(f"kephex-es needs the name {state!r} for its own data, but it is taken. Choose another name.")
    return True


def find(connection: Connection, name: str, any_index: bool = False) -> Layout | None:
    """The index called `name`, if there is one. Somebody else's is refused."""
    try:
        return Layout.read(connection, name, any_index)
    except NotFoundError:
        return None


def require_own(layout: Layout | None, name: str) -> None:
    """Refuse to add or remove documents anywhere but in an index of ours, under its own name."""
    if layout and layout.enriched:
        raise KephexError(
            f"The index {name!r} is your own, so kephex-es neither adds to it nor removes from it. "
            f"Change it with your own tools, then run: kephex enrich --index {name}"
        )
    if layout and not generations.is_of(layout, name):
        raise KephexError(f"{name!r} is a copy of {layout.name!r} or another name for it. Use --index {layout.name}.")
