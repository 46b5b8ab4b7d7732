"""Who keeps a run's batches and takes them through the steps: threads of this process, or a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import starmap
from typing import Any, Protocol

from kephex_es.annotation import Annotator
from kephex_es.corpus import Counts, Size, additions
from kephex_es.documents import Reject, documents_of
from kephex_es.engine import Action
from kephex_es.indexing import steps
from kephex_es.indexing.ledger import Mask
from kephex_es.indexing.lock import WriterLock
from kephex_es.indexing.options import Pass, RunOptions
from kephex_es.indexing.targets import Target
from kephex_es.layout import Layout
from kephex_es.pipeline import Spool, batches, in_background, ordered_map
from kephex_es.settings import Settings


class Crew(Protocol):
    """The passes of a run, in their order. The first numbers the batches, and a `Pass` names them by those numbers."""

    def sift(
        self, records: Iterable[Any], layout: Layout, is_empty: bool, on_reject: Callable[[Reject], None]
    ) -> Iterator[steps.Survey]: ...

    def retire(self, work: Pass, layout: Layout, held: Counts) -> Counts: ...

    def count(self, work: Pass, held: Counts, run: Size) -> Counts: ...

    def rank(self, work: Pass, counts: Counts, settings: Settings) -> Iterator[steps.Poll]:
        """Returns at once, and gets ready to rank while the caller stores the counts."""

    def write(
        self, work: Pass, layout: Layout, forms: dict[str, str], lock: WriterLock
    ) -> Generator[steps.Written]: ...


class LocalCrew:
    """Reads documents and rejects, and keeps the batches on disk until `cleanup` ends."""

    def __init__(self, target: Target, options: RunOptions, cleanup: ExitStack) -> None:
        self._target, self._options = target, options
        self._pending = cleanup.enter_context(Spool[steps.Pending]())
        self._batches = cleanup.enter_context(Spool[Any]())
        """Each `Batch`, until its `Annotations` take its place."""

    def sift(
        self, records: Iterable[Any], layout: Layout, is_empty: bool, on_reject: Callable[[Reject], None]
    ) -> Iterator[steps.Survey]:
        for pending, batch, survey in ordered_map(
            lambda documents: steps.sift(documents, self._target, layout, is_empty),
            batches(documents_of(records, on_reject), self._options.workers),
            self._options.workers,
        ):
            self._pending.append(pending)
            self._batches.append(batch)
            yield survey

    def retire(self, work: Pass, layout: Layout, held: Counts) -> Counts:
        return Counts.total(
            self._map(work, lambda at, chosen: steps.retire(self._pending[at], chosen, self._target, layout, held))
        )

    def count(self, work: Pass, held: Counts, run: Size) -> Counts:
        parts = self._map(work, lambda at, live: additions(held, self._batches[at], run, live))
        return Counts.total(parts, self._options.workers)

    def rank(self, work: Pass, counts: Counts, settings: Settings) -> Iterator[steps.Poll]:
        annotator = in_background(partial(Annotator, counts, settings, self._options.workers))

        def rank_batch(at: int, live: Mask) -> steps.Poll:
            self._batches[at], poll = steps.annotate(annotator.result(), self._batches[at], live)
            return poll

        return self._map(work, rank_batch)

    def write(self, work: Pass, layout: Layout, forms: dict[str, str], lock: WriterLock) -> Generator[steps.Written]:
        finish = steps.Finish(self._target, layout, forms)

        def actions_of(at: int, live: Mask) -> list[Action]:
            actions = finish.actions(self._pending[at], self._batches[at], live)
            lock.check()
            return actions

        made = self._options.tracked(work, starmap(actions_of, work.chosen.items()))  # all Python, so on one thread
        with closing(action for actions in made for action in actions) as stream:
            yield from finish.write(stream)

    def _map[Result](self, work: Pass, step: Callable[[int, Mask], Result]) -> Iterator[Result]:
        results = ordered_map(lambda item: step(*item), work.chosen.items(), self._options.workers)
        return self._options.tracked(work, results)
