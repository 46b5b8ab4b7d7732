"""Cutting a stream of documents into units of work."""

from collections.abc import Iterable, Iterator
from itertools import count, repeat

from kephex_es.documents import Document
from kephex_es.pipeline.workers import threads

BATCH_CHARACTERS = 1_500_000
BATCH_DOCUMENTS = 5_000
MOST_GROWTH = 3
_SMALLEST_SHARE = 0.125
_GROWTH_SHARED = 6
_BATCHES_A_STEP = 20


def batches(documents: Iterable[Document], workers: int | None = None) -> Iterator[list[Document]]:
    """The larger a batch, the less goes on the work done once per distinct word.

    The first are smaller, for the sake of short inputs. Each worker holds a batch in memory, so with many of them
    batches do not grow. The last documents are shared out evenly in small batches, so that the workers finish together.
    """
    workers = threads(workers)
    most_growth = min(max(_GROWTH_SHARED // workers, 1), MOST_GROWTH)
    full = _cut(documents, (BATCH_CHARACTERS * min(1 + made // _BATCHES_A_STEP, most_growth) for made in count()))
    turn: list[list[Document]] = []
    for batch in full:
        if len(turn) == workers:
            yield from turn
            turn = []
        turn.append(batch)
    last = [document for batch in turn for document in batch]
    characters = sum(len(document.title) + len(document.text) for document in last)
    parts = workers * (1 + characters // (workers * BATCH_CHARACTERS))
    yield from _cut(last, repeat(max(characters / parts, _SMALLEST_SHARE * BATCH_CHARACTERS)))


def _cut(documents: Iterable[Document], limits: Iterator[float]) -> Iterator[list[Document]]:
    """Batches that each reach the next of `limits`, in characters."""
    batch: list[Document] = []
    characters, limit = 0, next(limits)
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.text)
        if characters >= limit or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, characters, limit = [], 0, next(limits)
    if batch:
        yield batch
