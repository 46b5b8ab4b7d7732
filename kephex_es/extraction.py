"""Keyphrases without a search engine: analyse and spool, count, rank."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise, starmap
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any, overload

from kephex_es import languages, sources
from kephex_es.analysis import Batch, analyse
from kephex_es.analysis.strings import split
from kephex_es.corpus import Corpus, Counts, count, share_of
from kephex_es.documents import Document, Reject, documents_of
from kephex_es.keyphrases import DetailedKeyphrase, Extracted, Keyphrase
from kephex_es.pipeline import Spool, batches, ordered_map
from kephex_es.pipeline.reporting import Notify, Progress, no_progress, silence
from kephex_es.ranking import check_top, rank
from kephex_es.ranking.positions import positions
from kephex_es.ranking.reasons import reasons
from kephex_es.settings import Settings

Part = Callable[[], tuple[list[str], Batch]]
"""Fetches a batch, with its documents' ids."""


@dataclass(frozen=True)
class Wanted:
    """How much to say about each document."""

    top: int = 10
    positions: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        check_top(self.top)


@overload
def extract(source: str, **options: Any) -> list[Keyphrase]: ...
@overload
def extract(source: sources.Source | Iterable[sources.Source], **options: Any) -> Iterator[Extracted]: ...
def extract(
    source: sources.Source | Iterable[sources.Source],
    *,
    top: int = 10,
    positions: bool = False,
    explain: bool = False,
    settings: Settings | None = None,
    model: str | PathLike[str] | None = None,
    reading: sources.ReadOptions | None = None,
    workers: int | None = None,
    on_reject: Callable[[Reject], None] | None = None,
    **choices: Any,
) -> list[Keyphrase] | Iterator[Extracted]:
    """The keyphrases of one text; or, for texts, dicts or `Path`s, those of each document, in order.

    Documents given together are ranked with the statistics of them all. `choices` are fields of `Settings`, such as
    `method` and `language`. A record that cannot be read raises `SourceError`, unless `on_reject` takes it.
    """
    wanted = Wanted(top, positions, explain)
    if model:
        choices["model"] = Path(model).read_bytes()
    settings = replace(settings or Settings(), **choices)
    documents = documents_of(
        sources.read([source] if isinstance(source, str) else source, reading, strings="texts"), on_reject
    )
    if isinstance(source, str):
        return _alone(analyse(list(documents), settings), settings, wanted)[0]
    return (result for results in extract_batches(documents, settings, wanted, workers, list) for result in results)


def extract_batches[Result](
    documents: Iterable[Document],
    settings: Settings,
    wanted: Wanted,
    workers: int | None,
    finish: Callable[[Iterator[Extracted]], Result],
    notify: Notify = silence,
    progress: Progress = no_progress,
) -> Iterator[Result]:
    """What `finish`, which runs on the workers, makes of each batch's results. `notify` hears of their languages."""
    turn, rehearse = Lock(), partial(_alone, settings=settings, wanted=wanted)
    with (
        survey(documents, settings, workers, rehearse, wanted.positions) as surveyed,
        progress("Ranking", surveyed.languages.total()) as advance,
    ):

        def rank_one(part: Part) -> Result:
            ids, batch = part()
            lists = _lists(batch, surveyed.corpus, settings, wanted)
            advance(len(batch))
            with turn:  # this needs the GIL throughout, and workers that shared it would stay in step and meet again
                return finish(map(Extracted, ids, lists, strict=True))

        yield from ordered_map(rank_one, surveyed.parts, workers)
    for sentence in languages.summary(surveyed.languages):
        notify(sentence)


@dataclass(frozen=True)
class Survey:
    """A collection, analysed and counted."""

    parts: list[Part]
    """In input order."""
    corpus: Corpus
    languages: Counter[str]


@contextmanager
def survey(
    documents: Iterable[Document],
    settings: Settings,
    workers: int | None,
    rehearse: Callable[[Batch], object] | None = None,
    positions: bool = False,
) -> Iterator[Survey]:
    """Loading kernels is work for one core. So `rehearse` is given a scrap of a long input, and runs beside this."""
    groups = batches(documents, workers)
    first = list(islice(groups, 2))
    with Spool[tuple[list[str], Batch]]() as spool, ThreadPoolExecutor(1) as background:
        if rehearse and first[1:] and workers != 1:
            background.submit(rehearse, analyse([replace(first[0][0], text=first[0][0].text[:1000])], settings))
        parts, seen, words = [], Counter[str](), 0

        def analyse_one(documents: list[Document]) -> tuple[Part, Batch, Counts]:
            batch = analyse(documents, settings)
            held = [document.id for document in documents], batch if positions else batch.without_positions()
            part = partial(spool.__getitem__, spool.append(held)) if first[1:] else lambda: held
            return part, batch, count(batch) if share_of(words) == 1 else Counts.empty()

        def counted() -> Iterator[Counts]:
            nonlocal words
            for part, batch, counts in ordered_map(analyse_one, chain(first, groups), workers):
                parts.append(part)
                words += int(batch.lengths.sum())
                seen.update(batch.languages)
                yield counts

        counts = Counts.total(counted(), workers)
        if (share := share_of(words)) < 1:  # only now is it known that a sample must do, and how large
            sampled = ordered_map(lambda part: count(part()[1], share=share), parts, workers)
            counts = Counts.total(sampled, workers)
        yield Survey(parts, Corpus(counts, settings, workers), seen)


def _alone(batch: Batch, settings: Settings, wanted: Wanted) -> list[list[Keyphrase]]:
    return list(_lists(batch, Corpus(count(batch), settings), settings, wanted))


def _lists(batch: Batch, corpus: Corpus, settings: Settings, wanted: Wanted) -> Iterator[list[Keyphrase]]:
    """Ranks at once, but makes each document's objects only when asked, so that they stay in the processor's cache."""
    ranked = rank(batch, corpus, settings, wanted.top)
    scores = ranked.scores.astype(float).round(4).clip(1e-4).tolist()
    absent = [None] * len(scores)
    found = positions(ranked) if wanted.positions else absent
    why = reasons(ranked, corpus, settings, wanted.top) if wanted.explain else absent

    def list_of(phrases: str, own: slice) -> list[Keyphrase]:
        if wanted.positions or wanted.explain:
            return list(map(DetailedKeyphrase, split(phrases), scores[own], found[own], why[own], strict=True))
        return list(map(Keyphrase, split(phrases), scores[own], strict=True))

    return map(
        list_of, ranked.written.grouped(ranked.offsets), starmap(slice, pairwise(ranked.offsets.tolist())), strict=True
    )
