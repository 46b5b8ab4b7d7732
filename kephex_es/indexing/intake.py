"""The first pass of a run: read every record once, analyse those that are new, and keep them on disk."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from kephex_es.analysis import Batch
from kephex_es.documents import Document, Reject
from kephex_es.indexing import steps
from kephex_es.indexing.ledger import Ledger
from kephex_es.indexing.mapping import Census
from kephex_es.indexing.options import RunOptions
from kephex_es.indexing.rejects import Rejects
from kephex_es.indexing.targets import Target
from kephex_es.layout import Layout
from kephex_es.pipeline import Spool, batches, ordered_map


@dataclass(frozen=True)
class Intake:
    """Everything that was read. The spools and the ledger's lists have one entry a batch."""

    pending: Spool[steps.Pending]
    batches: Spool[Batch]
    ledger: Ledger
    census: Census
    rejects: Rejects


@contextmanager
def take_in(
    records: Iterable[Document | Reject], target: Target, layout: Layout, options: RunOptions, is_empty: bool
) -> Iterator[Intake]:
    rejects, census, entries = Rejects(options.rejects, options.notify), Census(), []
    sift = partial(steps.sift, target=target, layout=layout, is_empty=is_empty)
    with ExitStack() as spools:
        pending = spools.enter_context(Spool[steps.Pending]())
        analysed = spools.enter_context(Spool[Batch]())
        with Spool[list[tuple[str, str]]]() as origins, options.progress("Reading", None) as advance:
            for sifted in ordered_map(sift, batches(_documents(records, rejects)), options.workers):
                pending.append(sifted.pending)
                analysed.append(sifted.batch)
                origins.append(sifted.origins)
                entries.append(sifted.entries)
                census.update(sifted.census)
                advance(len(sifted.origins))
            ledger = Ledger(entries)
            if ledger.superseded:
                options.notify(_clash(ledger, origins))
        yield Intake(pending, analysed, ledger, census, rejects)


def _documents(records: Iterable[Document | Reject], rejects: Rejects) -> Iterator[Document]:
    for record in records:
        if isinstance(record, Reject):
            rejects.add(record)
        else:
            yield record


def _clash(ledger: Ledger, origins: Spool[list[tuple[str, str]]]) -> str:
    position = next(position for position, winners in enumerate(ledger.winners) if not winners.all())
    id, origin = origins[position][ledger.winners[position].argmin()]
    return (
        f"Records that share an id: {ledger.superseded:,} gave way to a later one, the first being {id!r} at {origin}. "
        "If they are different documents, name a field that tells them apart with --id-field."
    )
