"""A run's passes on a Dask cluster, whose workers read the input, keep the batches and write to the engine.

Any step may run again when a worker dies, so each must give the same answer the second time. That is why a batch's
`Standing` passes through this process: the engine's own answer changes as soon as writing begins.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, NamedTuple

from distributed import Future

from kephex_es.annotation import Annotations, Annotator
from kephex_es.corpus import Counts, Size, additions
from kephex_es.documents import Document, Reject, documents_of
from kephex_es.engine import Connection, connect
from kephex_es.indexing import steps
from kephex_es.indexing.ledger import Mask
from kephex_es.indexing.lock import WriterLock
from kephex_es.indexing.options import Pass, RunOptions
from kephex_es.indexing.own_index import OwnIndex
from kephex_es.indexing.targets import Target
from kephex_es.layout import Layout
from kephex_es.pipeline import batches
from kephex_es.pipeline.cluster import Cluster
from kephex_es.pipeline.reporting import Notify
from kephex_es.settings import Settings
from kephex_es.sources.reading import once
from kephex_es.sources.shares import Share


class Reading(NamedTuple):
    """What a worker tells of a share that it has read."""

    standings: list[steps.Standing]
    rejects: list[Reject]
    notices: list[str]


class ClusterCrew:
    """Reads `Share`s, and keeps the batches on the workers until `cleanup` ends."""

    def __init__(self, cluster: Cluster, target: Target, options: RunOptions, cleanup: ExitStack) -> None:
        self._cluster, self._options, self._cleanup = cluster, options, cleanup
        self._connection = _for_workers(target.connection, cluster, options.notify)
        self._pending: list[Future] = []
        self._batches: list[Future] = []
        self._annotated: dict[int, Future] = {}
        for held in (self._pending, self._batches, self._annotated):
            cleanup.callback(held.clear)

    def sift(
        self, records: Iterable[Any], layout: Layout, is_empty: bool, on_reject: Callable[[Reject], None]
    ) -> Iterator[steps.Survey]:
        cluster, notify = self._cluster, once(self._options.notify)
        self._target = self._share(OwnIndex(self._connection))
        given = self._target, self._share(layout), is_empty

        def sifting() -> Iterator[tuple[Future, None]]:
            reads = (cluster.spread(_read, share, *given) for share in records)
            for summary, read in cluster.finished((cluster.pick(read, -1), read) for read in reads):
                reading: Reading = cluster.fetch(summary)
                for notice in reading.notices:
                    notify(notice)
                for reject in reading.rejects:
                    on_reject(reject)
                for position, standing in enumerate(reading.standings):
                    sifted = cluster.spread(steps.sift, cluster.pick(read, position), *given, standing)
                    self._pending.append(cluster.pick(sifted, 0))
                    self._batches.append(cluster.pick(sifted, 1))
                    yield cluster.pick(sifted, 2), None

        return (cluster.fetch(survey) for survey, _ in cluster.finished(sifting()))

    def retire(self, work: Pass, layout: Layout, held: Counts) -> Counts:
        submit, given = self._cluster.submit, (self._target, self._share(layout), self._share(held))
        return self._total(work, lambda at, chosen: submit(steps.retire, self._pending[at], chosen, *given))

    def count(self, work: Pass, held: Counts, run: Size) -> Counts:
        submit, shared = self._cluster.submit, self._share(held)
        return self._total(work, lambda at, live: submit(additions, shared, self._batches[at], run, live))

    def rank(self, work: Pass, counts: Counts, settings: Settings) -> Iterator[steps.Poll]:
        cluster = self._cluster
        annotator = cluster.shared(Annotator, counts, settings)

        def rank_batch(at: int, live: Mask) -> Future:
            both = cluster.spread(steps.annotate, annotator, self._batches[at], live)
            self._annotated[at] = cluster.pick(both, 0)
            return cluster.pick(both, 1)

        return map(cluster.fetch, self._map(work, rank_batch))

    def write(self, work: Pass, layout: Layout, forms: dict[str, str], lock: WriterLock) -> Generator[steps.Written]:
        cluster = self._cluster
        finish = cluster.shared(steps.Finish, self._target, layout, forms)

        def write_batch(at: int, live: Mask) -> Future:
            lock.check()
            return cluster.submit(_write, finish, lock.proof, self._pending[at], self._annotated[at], live)

        return (written for batch in self._map(work, write_batch) for written in cluster.fetch(batch))

    def _share(self, value: Any) -> Future:
        return self._cluster.shared(_same, value)

    def _total(self, work: Pass, submit: Callable[[int, Mask], Future]) -> Counts:
        return self._cluster.total(Counts.total, self._map(work, submit))

    def _map(self, work: Pass, submit: Callable[[int, Mask], Future]) -> Iterator[Future]:
        tasks = self._cluster.finished((submit(*item), None) for item in work.chosen.items())
        self._cleanup.enter_context(closing(tasks))
        return self._options.tracked(work, (future for future, _ in tasks))


def _for_workers(connection: Connection, cluster: Cluster, notify: Notify) -> Connection:
    address = connection.address
    assert address
    if cluster.is_private or not address.headers():
        return connection
    notify(
        "The connection to the scheduler is not encrypted, so the engine's credentials are not sent over it. "
        "Workers take theirs from KEPHEX_API_KEY, or KEPHEX_USER and KEPHEX_PASSWORD."
    )
    anonymous = connect(address)
    anonymous.address = replace(address, api_key=None, user=None, password=None)  # all that is pickled
    return anonymous


def _read(share: Share, target: Target, layout: Layout, is_empty: bool) -> Iterator[list[Document] | Reading]:
    """The batches of `share`, and then a `Reading`."""
    reading = Reading([], [], [])
    records = share.read(once(reading.notices.append))
    for documents in batches(documents_of(records, reading.rejects.append), workers=1):  # the same on any machine
        reading.standings.append(
            steps.compare(documents, list(map(target.digest, documents)), target, layout, is_empty)
        )
        yield documents
    yield reading


def _write(
    finish: steps.Finish,
    check_lock: Callable[[Connection], None],
    pending: steps.Pending,
    annotated: Annotations,
    live: Mask,
) -> list[steps.Written]:
    actions = finish.actions(pending, annotated, live)
    check_lock(finish.target.connection)
    return list(finish.write(actions))


def _same(value: Any) -> Any:
    return value
