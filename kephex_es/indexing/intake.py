"""The first pass of a run: read every record once, analyse those that are new, and keep them on disk."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from kephex_es.documents import Document, Reject
from kephex_es.indexing.crew import Crew, LocalCrew
from kephex_es.indexing.ledger import Ledger
from kephex_es.indexing.mapping import Census
from kephex_es.indexing.options import RunOptions
from kephex_es.indexing.rejects import Rejects
from kephex_es.indexing.targets import Target
from kephex_es.layout import Layout
from kephex_es.pipeline import Spool
from kephex_es.sources.shares import Share

Records = Iterable[Document | Reject | Share]
"""Shares for a cluster, and otherwise the records themselves."""


@dataclass(frozen=True)
class Intake:
    """Everything that was read. The crew holds the batches, and the ledger's lists have one entry for each."""

    crew: Crew
    ledger: Ledger
    census: Census
    rejects: Rejects
    workers: int | None


@contextmanager
def take_in(records: Records, target: Target, layout: Layout, options: RunOptions, is_empty: bool) -> Iterator[Intake]:
    rejects, census, entries = Rejects(options.rejects, options.notify), Census(), []
    with ExitStack() as cleanup:
        crew = _crew(target, options, cleanup)
        with Spool[list[tuple[str, str]]]() as origins, options.progress("Reading", None) as advance:
            for survey in crew.sift(records, layout, is_empty, rejects.add):
                origins.append(survey.origins)
                entries.append(survey.entries)
                census.update(survey.census)
                advance(len(survey.origins))
            ledger = Ledger(entries)
            if ledger.superseded:
                options.notify(_clash(ledger, origins))
        yield Intake(crew, ledger, census, rejects, options.workers)


def _crew(target: Target, options: RunOptions, cleanup: ExitStack) -> Crew:
    if not options.cluster:
        return LocalCrew(target, options, cleanup)
    from kephex_es.indexing.cluster_crew import ClusterCrew

    return ClusterCrew(options.cluster, target, options, cleanup)


def _clash(ledger: Ledger, origins: Spool[list[tuple[str, str]]]) -> str:
    position = next(position for position, winners in enumerate(ledger.winners) if not winners.all())
    id, origin = origins[position][ledger.winners[position].argmin()]
    return (
        f"Records that share an id: {ledger.superseded:,} gave way to a later one, the first being {id!r} at {origin}. "
        "If they are different documents, name a field that tells them apart with --id-field."
    )
