"""The later passes of a run: count, rank, settle the facet values, write.

The model is committed before the first document, and records which input it covers. So a run that broke off is
finished by running it again, with the very model that it began with.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import compress

from kephex_es.annotation import TOP
from kephex_es.corpus import Corpus, Counts, additions
from kephex_es.documents import Reject
from kephex_es.engine import Action, bulk
from kephex_es.indexing import mapping, steps
from kephex_es.indexing.forms import Ballot
from kephex_es.indexing.intake import Intake
from kephex_es.indexing.options import RunOptions
from kephex_es.indexing.results import Report
from kephex_es.indexing.targets import Target
from kephex_es.indexing.writer import Writer
from kephex_es.layout import Layout
from kephex_es.pipeline import Spool
from kephex_es.profiles import Profiler
from kephex_es.ranking import Ranked, rank
from kephex_es.store import stored_forms


class Run:
    def __init__(self, writer: Writer, target: Target, layout: Layout, intake: Intake, options: RunOptions) -> None:
        self._writer, self._target, self._layout, self._intake, self._options = writer, target, layout, intake, options
        self._ledger = intake.ledger
        self._store = writer.store(layout)
        self._sizes = {position: int(live.sum()) for position, live in enumerate(self._ledger.live) if live.any()}
        """The batches that have documents to write, and how many."""
        self._languages: Counter[str] = Counter()

    def complete(self) -> Report:
        """Leave the documents stored and searchable."""
        ledger, rejects = self._ledger, self._intake.rejects
        unreadable, indexed = rejects.count, 0
        if ledger.to_write:
            corpus = Corpus(self._update_model(), self._layout.settings, self._options.workers)
            self._layout = mapping.extend(self._writer.connection, self._layout, self._intake.census)
            with Spool[Ranked]() as spool:
                forms = self._rank(corpus, spool)
                with closing(self._actions(Profiler(corpus), spool, forms)) as actions:
                    indexed = self._write(actions)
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

    def _update_model(self) -> Counts:
        ledger, manifest, held = self._ledger, self._store.manifest(), self._store.counts()
        if manifest.unfinished == ledger.checksum:
            return held

        def uncount(position: int) -> Counts:
            ids = [old.id for old in compress(self._intake.pending[position].documents, ledger.replacing[position])]
            return steps.uncount(self._target.old_versions(self._layout, ids), held, self._layout)

        def count(position: int) -> Counts:
            return additions(kept, self._intake.batches[position], ledger.words, ledger.live[position])

        replacing = {position: int(mask.sum()) for position, mask in enumerate(ledger.replacing) if mask.any()}
        removed = Counts.total(self._options.map("Retiring old versions", uncount, replacing))
        kept = held + removed
        added = Counts.total(self._options.map("Counting", count, self._sizes))
        total = kept + added
        self._writer.lock.check()
        manifest = self._store.with_change(manifest, removed + added, total)
        self._writer.commit(self._layout, replace(manifest.after(ledger.to_write), unfinished=ledger.checksum))
        return total

    def _rank(self, corpus: Corpus, spool: Spool[Ranked]) -> dict[str, str]:
        """Fill `spool`, and return the facet values that some documents must take in place of their own forms."""

        def rank_batch(position: int) -> tuple[Ranked, list[tuple[str, str]], list[str]]:
            batch, live = self._intake.batches[position], self._ledger.live[position]
            ranked = rank(batch, corpus, self._layout.settings, TOP)
            return ranked, steps.votes(ranked, live), list(compress(batch.languages, live))

        with Ballot() as ballot:
            for ranked, votes, languages in self._options.map("Ranking", rank_batch, self._sizes):
                spool.append(ranked)
                ballot.cast(votes)
                self._languages.update(languages)
            lookup = partial(stored_forms, self._writer.connection, self._layout.index)
            return ballot.corrections(lookup if self._writer.has_phrases(self._layout) else None)

    def _actions(
        self, profiler: Profiler, spool: Spool[Ranked], forms: dict[str, str]
    ) -> Generator[Action, None, None]:
        def finish(place: tuple[int, int]) -> list[Action]:
            ranked, position = spool[place[0]], place[1]
            pending, batch = self._intake.pending[position], self._intake.batches[position]
            added = steps.additions_to(pending, batch, ranked, profiler, forms)
            live = compress(zip(pending.documents, added, strict=True), self._ledger.live[position])
            actions = [self._target.action(self._layout, document, fields) for document, fields in live]
            self._writer.lock.check()
            return actions

        places = dict(zip(enumerate(self._sizes), self._sizes.values(), strict=True))
        for actions in self._options.map("Writing", finish, places):
            yield from actions

    def _write(self, actions: Iterator[Action]) -> int:
        indexed = 0
        for receipt in bulk(self._writer.connection, self._layout.index, actions, self._target.bulk_params):
            indexed += receipt.done
            for failure in receipt.failures:
                document = failure.action.tag
                if reason := self._target.reason(self._layout, failure):
                    self._intake.rejects.add(Reject(document.origin or document.id, reason, document.fields))
                else:
                    indexed += 1
        return indexed
