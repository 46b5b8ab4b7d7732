"""The later passes of a run: count, rank, settle the facet values, write.

The model is committed before the first document, and records which input it covers. So a run that broke off is
finished by running it again, with the very model that it began with.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from kephex_es.corpus import Counts, Size
from kephex_es.indexing import mapping
from kephex_es.indexing.forms import Ballot
from kephex_es.indexing.intake import Intake
from kephex_es.indexing.options import Pass
from kephex_es.indexing.results import Report
from kephex_es.indexing.steps import Poll
from kephex_es.indexing.writer import Writer
from kephex_es.layout import Layout
from kephex_es.store import stored_forms


class Run:
    def __init__(self, writer: Writer, layout: Layout, intake: Intake) -> None:
        self._writer, self._layout, self._intake = writer, layout, intake
        self._crew, self._ledger = intake.crew, intake.ledger
        self._store = writer.store(layout)
        self._languages: Counter[str] = Counter()

    def complete(self) -> Report:
        """Leave the documents stored and searchable."""
        ledger, rejects = self._ledger, self._intake.rejects
        unreadable, indexed = rejects.count, 0
        if ledger.to_write:
            counts, commit = self._recount()
            polls = self._crew.rank(Pass("Ranking", ledger.live), counts, self._layout.settings)
            commit()
            self._layout = mapping.extend(self._writer.connection, self._layout, self._intake.census)
            indexed = self._write(self._vote(polls))
        self._writer.finish(self._layout)
        return Report(
            self._writer.name,
            read=ledger.read + unreadable,
            indexed=indexed,
            unchanged=ledger.unchanged,
            superseded=ledger.superseded,
            failed=rejects.count,
            rejects=str(rejects.path) if rejects.path else None,
            languages={language: self._languages[language] for language in mapping.commonest_first(self._languages)},
        )

    def _recount(self) -> tuple[Counts, Callable[[], None]]:
        """The counts with this run's documents, and what stores them."""
        ledger, manifest, held = self._ledger, self._store.manifest(), self._store.counts()
        if manifest.unfinished == ledger.checksum:
            return held, lambda: None
        removed = self._crew.retire(Pass("Retiring old versions", ledger.replacing), self._layout, held)
        kept = held + removed
        added = self._crew.count(Pass("Counting", ledger.live), kept, Size(ledger.to_write, ledger.words))
        total = kept + added

        def commit() -> None:
            self._writer.lock.check()
            stored = self._store.with_change(manifest, removed + added, total)
            self._writer.commit(self._layout, replace(stored.after(ledger.to_write), unfinished=ledger.checksum))

        return total, commit

    def _vote(self, polls: Iterator[Poll]) -> dict[str, str]:
        """Return the facet values that some documents must take in place of their own forms."""
        with Ballot(self._ledger.to_write) as ballot:
            for poll in polls:
                ballot.cast(poll.votes)
                self._languages.update(poll.languages)
            lookup = partial(stored_forms, self._writer.connection, self._layout.index)
            return ballot.corrections(lookup if self._writer.has_phrases(self._layout) else None, self._intake.workers)

    def _write(self, forms: dict[str, str]) -> int:
        indexed = 0
        work = Pass("Writing", self._ledger.live)
        with closing(self._crew.write(work, self._layout, forms, self._writer.lock)) as receipts:
            for written in receipts:
                indexed += written.indexed
                for reject in written.rejects:
                    self._intake.rejects.add(reject)
        return indexed
