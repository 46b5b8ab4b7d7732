"""Cutting a stream of documents into units of work."""

from collections.abc import Iterable, Iterator

from kephex_es.documents import Document

BATCH_CHARACTERS = 1_500_000
BATCH_DOCUMENTS = 5_000


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Batches large enough that the work done once per distinct word is a small part of the whole."""
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.text)
        if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
