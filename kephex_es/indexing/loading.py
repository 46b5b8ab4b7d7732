"""Adding to an index of ours, and building its next generation."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from itertools import chain, islice

from kephex_es.engine import Connection, scroll
from kephex_es.errors import KephexError, UsageError
from kephex_es.indexing import generations
from kephex_es.indexing.access import require_full_view
from kephex_es.indexing.intake import Records, take_in
from kephex_es.indexing.options import RunOptions
from kephex_es.indexing.own_index import OwnIndex, stored_document
from kephex_es.indexing.rejects import Rejects
from kephex_es.indexing.results import Report
from kephex_es.indexing.run import Run
from kephex_es.indexing.steps import try_out
from kephex_es.indexing.targets import page_size
from kephex_es.indexing.writer import Writer, find, require_own, writing
from kephex_es.layout import Layout
from kephex_es.settings import Settings


def add(
    connection: Connection,
    name: str,
    records: Records,
    settings: Settings | None,
    replace: bool,
    shards: int | None,
    options: RunOptions,
) -> Report:
    require_own(find(connection, name), name)
    records = iter(records)
    records = chain(list(islice(records, 1)), records)  # so that a mistyped path leaves nothing behind
    with writing(connection, name) as writer:
        live = writer.live()
        require_own(live, name)
        if not live:
            return _first_load(writer, records, settings or Settings(), shards, options)
        if replace:
            with _successor(writer, live, settings, shards) as layout:
                return _fill(writer, live, layout, records, options)
        _require_same(writer, live, settings, shards)
        writer.refresh(live)  # to see what a run that broke off has stored
        target = OwnIndex(connection)
        with take_in(records, target, live, options, is_empty=False) as intake:
            return Run(writer, live, intake).complete()


def rebuild(
    connection: Connection, name: str, settings: Settings | None, shards: int | None, options: RunOptions
) -> Report:
    require_own(Layout.read(connection, name), name)
    with writing(connection, name) as writer:
        live = Layout.read(connection, name)
        require_full_view(connection, live.index)
        before = writer.fingerprint(live)
        pages = scroll(connection, live.index, size=page_size(connection, live.index))
        records = (stored_document(live, hit) for page in pages for hit in page)
        with _successor(writer, live, settings, shards) as layout:
            report = _fill(writer, live, layout, records, options)
            if writer.fingerprint(live) != before:
                raise KephexError(
                    f"Something else wrote to {name!r} during the rebuild, so it was left as it was. "
                    "Pause that writer, and run this again."
                )
        return report


def _first_load(
    writer: Writer, records: Records, settings: Settings, shards: int | None, options: RunOptions
) -> Report:
    """The index takes its name at once, so that a load that broke off is taken up where it stopped."""
    try_out(settings)
    layout = generations.create(writer.connection, writer.name, settings, shards, None)
    target = OwnIndex(writer.connection)
    with ExitStack() as cleanup:
        with _or_undo(writer, layout):
            intake = cleanup.enter_context(take_in(records, target, layout, options, is_empty=True))
        return Run(writer, layout, intake).complete()


@contextmanager
def _successor(writer: Writer, live: Layout, settings: Settings | None, shards: int | None) -> Iterator[Layout]:
    """An empty generation, which replaces `live` if the block ends without an error."""
    try_out(settings or live.settings)
    layout = generations.create(writer.connection, writer.name, settings or live.settings, shards, live)
    yield layout
    writer.lock.check()
    generations.swap(writer.connection, live, layout)


def _fill(writer: Writer, live: Layout, layout: Layout, records: Records, options: RunOptions) -> Report:
    """Load the successor of `live`, and raise if anything is missing from it."""
    target = OwnIndex(writer.connection)
    with take_in(records, target, layout, options, is_empty=True) as intake:
        _require_all(writer.name, intake.rejects)
        if not intake.ledger.read and writer.count(live):
            raise KephexError(
                f"No documents were read, so {writer.name!r} was left as it was. To remove it, use: kephex drop"
            )
        report = Run(writer, layout, intake).complete()
        _require_all(writer.name, intake.rejects)
    if (stored := writer.count(layout)) != report.indexed:
        raise KephexError(
            f"The engine holds {stored:,} of the {report.indexed:,} documents that it accepted, "
            f"so {writer.name!r} was left as it was. Check the cluster's health and its ingest pipelines."
        )
    return report


@contextmanager
def _or_undo(writer: Writer, layout: Layout) -> Iterator[None]:
    """If the input cannot be read, the index that was made for it is removed while it is still empty."""
    try:
        yield
    except Exception, KeyboardInterrupt:
        with suppress(KephexError):
            writer.lock.check()
            generations.remove(writer.connection, layout.index)
        raise


def _require_all(name: str, rejects: Rejects) -> None:
    if rejects.count:
        raise KephexError(
            f"Records failed ({rejects.count:,}), so {name!r} was left as it was. "
            f"They are in {rejects.path}. Correct or remove them, and run this again."
        )


def _require_same(writer: Writer, live: Layout, settings: Settings | None, shards: int | None) -> None:
    """Documents ranked under different settings could not be compared, so a change takes a rebuild."""
    given = settings or live.settings
    changed = [one.name for one in fields(given) if getattr(given, one.name) != getattr(live.settings, one.name)]
    if shards is not None and shards != int(generations.kept_settings(writer.connection, live)[generations.SHARDS]):
        changed.append("shards")
    if changed:
        raise UsageError(
            f"The index {writer.name!r} was built with other settings ({', '.join(changed)}). Leave the options out "
            f"to use the stored ones, or apply them to all documents first: kephex rebuild --index {writer.name} ..."
        )
