"""Cutting a stream of documents into units of work."""

from collections.abc import Iterable, Iterator

from kephex_es.documents import Document
from kephex_es.pipeline.workers import threads

BATCH_CHARACTERS = 1_500_000
BATCH_DOCUMENTS = 5_000
MOST_GROWTH = 3
_GROWTH_SHARED = 6
_BATCHES_A_STEP = 20


def batches(documents: Iterable[Document], workers: int | None = None) -> Iterator[list[Document]]:
    """The larger a batch, the less goes on the work done once per distinct word.

    The first are smaller, so that no worker is left long with the last of a short input.
    Each worker holds a batch in memory, so with many of them batches do not grow.
    """
    most_growth = min(max(_GROWTH_SHARED // threads(workers), 1), MOST_GROWTH)
    batch: list[Document] = []
    characters, made, limit = 0, 0, BATCH_CHARACTERS
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.text)
        if characters >= limit or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, characters, made = [], 0, made + 1
            limit = BATCH_CHARACTERS * min(1 + made // _BATCHES_A_STEP, most_growth)
    if batch:
        yield batch
