"""Deleting documents, and dropping a whole index."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched

from kephex_es.engine import Action, Connection, bulk
from kephex_es.errors import EngineError
from kephex_es.indexing import generations
from kephex_es.indexing.lock import WriterLock
from kephex_es.indexing.own_index import OwnIndex
from kephex_es.indexing.results import Deletion
from kephex_es.indexing.targets import IDS_A_REQUEST
from kephex_es.indexing.writer import Writer, ensure_state, find, has_state, require_own, writing
from kephex_es.layout import Layout, no_such_index, state_index
from kephex_es.store import UNCOUNTED


def delete(connection: Connection, name: str, ids: list[str]) -> Deletion:
    require_own(Layout.read(connection, name), name)
    with writing(connection, name) as writer:
        layout = Layout.read(connection, name)
        found = _uncount(writer, layout, list(filter(None, ids)))
        for receipt in bulk(connection, layout.index, (Action(id, op="delete") for id in found)):
            writer.lock.check()
            for failure in receipt.failures:
                raise EngineError(f"Cannot delete {failure.action.id!r}: {failure.reason}.")
        writer.refresh(layout)
    return Deletion(name, len(found), [id for id in ids if id not in found])


def drop(connection: Connection, name: str) -> None:
    """Remove the documents and the model, or what is left of them."""
    live = find(connection, name)
    require_own(live, name)
    if not (live or has_state(connection, name)):
        raise no_such_index(name)
    ensure_state(connection, name)
    with WriterLock(connection, name):
        for generation in generations.existing(connection, name):
            generations.remove(connection, generation.index)
        generations.remove(connection, state_index(name))


def _uncount(writer: Writer, layout: Layout, ids: list[str]) -> set[str]:
    """Take the documents out of the model, and return the ids that the index holds."""
    from kephex_es.corpus import Counts
    from kephex_es.indexing.steps import uncount

    store = writer.store(layout)
    held = store.counts()
    found: set[str] = set()

    def changes() -> Iterator[Counts]:
        for some in batched(ids, IDS_A_REQUEST):
            documents = OwnIndex(writer.connection).old_versions(layout, some)
            found.update(document.id for document in documents)
            yield uncount(documents, held, layout)

    removed = Counts.total(changes())
    if found:
        manifest = store.with_change(store.manifest(), removed, held + removed)
        writer.commit(layout, replace(manifest.after(len(found)), unfinished=manifest.unfinished and UNCOUNTED))
    return found
