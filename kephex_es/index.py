"""The way in for Python programs."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

from kephex_es.engine import Address, Connection, check_index_name, connect
from kephex_es.errors import KephexError, UsageError, install_command
from kephex_es.indexing.options import RunOptions
from kephex_es.indexing.results import Deletion, Report, Status
from kephex_es.layout import Layout
from kephex_es.pipeline.reporting import Notify, Progress, no_progress, silence
from kephex_es.queries import Reader
from kephex_es.queries.target import Watcher, several
from kephex_es.settings import Settings

if TYPE_CHECKING:
    from distributed import Client
    from elasticsearch import Elasticsearch

    from kephex_es.pipeline.cluster import Cluster
    from kephex_es.sources import ReadOptions, Source


class Index(Reader):
    """A collection with keyphrases, in the engine at `url` or `address`, behind `client`, or else in the local engine.

    `notify` is given each message that the command line would print, and `progress` each pass of a run. `block` and
    `on_request` are as for `Reader`.
    """

    def __init__(
        self,
        name: str,
        url: str | None = None,
        *,
        address: Address | None = None,
        client: "Elasticsearch | None" = None,
        connection: Connection | None = None,
        block: Iterable[str] = (),
        on_request: Watcher | None = None,
        notify: Notify = silence,
        progress: Progress = no_progress,
    ) -> None:
        check_index_name(name)
        if sum(given is not None for given in (url, address, client, connection)) > 1:
            raise UsageError("Give only one of url, address, client and connection.")
        connection = connection or connect(address or Address(url), client, notify)
        super().__init__(name, connection, block=block, on_request=on_request)
        self._notify, self._progress = notify, progress

    def add(
        self,
        sources: "Source | Iterable[Source]",
        *,
        reading: "ReadOptions | None" = None,
        settings: Settings | None = None,
        replace: bool = False,
        shards: int | None = None,
        workers: int | None = None,
        rejects: Path | str | None = None,
        scheduler: "str | Client | None" = None,
    ) -> Report:
        """Add new documents, rewrite changed ones and skip the rest. They are searchable when this returns.

        `sources` are dicts, `Document`s or paths. With `replace` they take the place of all that the index holds,
        in one step and only if none fails. The index stores its `settings`, and later calls use them. Failed
        records are appended to the file `rejects`, by default a new temporary one. With `scheduler`, the address
        of a Dask scheduler or a client of one, its workers do the work.
        """
        from kephex_es.indexing import loading
        from kephex_es.sources import read
        from kephex_es.sources.shares import shares

        with self._writing(workers, rejects, shards, scheduler) as options:
            records = (shares if options.cluster else read)(sources, reading, self._notify)
            return loading.add(self.connection, self.name, records, settings, replace, shards, options)

    def enrich(
        self,
        *,
        reading: "ReadOptions | None" = None,
        settings: Settings | None = None,
        workers: int | None = None,
        rejects: Path | str | None = None,
    ) -> Report:
        """Add keyphrases in place to an index that something else fills. Call it again for new and edited documents."""
        from kephex_es.indexing import enrichment

        with self._writing(workers, rejects) as options:
            return enrichment.enrich(self.connection, self.name, reading, settings, options)

    def rebuild(
        self,
        *,
        settings: Settings | None = None,
        shards: int | None = None,
        workers: int | None = None,
        rejects: Path | str | None = None,
    ) -> Report:
        """Count and rank all the stored documents afresh. Readers never see a partial index."""
        from kephex_es.indexing import enrichment, loading

        with self._writing(workers, rejects, shards) as options:
            if not Layout.read(self.connection, self.name).enriched:
                return loading.rebuild(self.connection, self.name, settings, shards, options)
            if shards is not None:
                raise UsageError(f"The index {self.name!r} is your own, so its shards are not ours to change.")
            return enrichment.enrich(self.connection, self.name, None, settings, options, anew=True)

    def delete(self, ids: str | int | Iterable[str | int]) -> Deletion:
        """Remove documents from the index and from its corpus model."""
        from kephex_es.indexing import removal

        with self._writing():
            return removal.delete(self.connection, self.name, several(ids))

    def drop(self) -> None:
        """Remove the index and its corpus model, for good. An index that kephex-es did not make is refused."""
        from kephex_es.indexing import removal

        with self._writing():
            removal.drop(self.connection, self.name)

    def status(self) -> Status:
        """What the index holds, and whether it is worth a `rebuild`."""
        from kephex_es.indexing.status import status

        return status(self.connection, self.name)

    def settings(self) -> Settings:
        """The settings that the index was built with, or the defaults if it has none yet."""
        from kephex_es.indexing.writer import find

        layout = find(self.connection, self.name, any_index=True)
        return layout.settings if layout and layout.is_known else Settings()

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _writing(
        self,
        workers: int | None = None,
        rejects: Path | str | None = None,
        shards: int | None = None,
        scheduler: "str | Client | None" = None,
    ) -> Iterator[RunOptions]:
        for option, value in {"workers": workers, "shards": shards}.items():
            if value is not None and value < 1:
                raise UsageError(f"{option} must be 1 or more, not {value}.")
        if workers is not None and scheduler is not None:
            raise UsageError("Give workers or a scheduler, not both. A cluster's workers have their own threads.")
        if scheduler is not None and not self.connection.address:
            raise UsageError("Workers cannot use this process's client. With a scheduler, pass url= or address=.")
        try:
            with _cluster(scheduler, self._notify) as cluster:
                yield RunOptions(workers, rejects, self._notify, self._progress, cluster)
        finally:
            self.reload()


def _cluster(scheduler: "str | Client | None", notify: Notify) -> "AbstractContextManager[Cluster | None]":
    if scheduler is None:
        return nullcontext()
    if not find_spec("distributed"):
        raise KephexError(f"A scheduler needs the dask extra. Run: {install_command('dask')}")
    from kephex_es.pipeline.cluster import cluster_at
    from kephex_es.sources.reading import once

    return cluster_at(scheduler, once(notify))
