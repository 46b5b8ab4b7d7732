"""What the passes do to one batch. These are plain functions, so they can run on any thread or machine."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from kephex_es.analysis import Batch, analyse
from kephex_es.annotation import TOP, annotations, facet_spans
from kephex_es.corpus import Corpus, Counts, count, removals
from kephex_es.documents import Document
from kephex_es.indexing.ledger import Entries, Mask, hashed
from kephex_es.indexing.mapping import Census
from kephex_es.indexing.targets import Target
from kephex_es.layout import Layout
from kephex_es.profiles import Profiler
from kephex_es.ranking import Ranked, rank
from kephex_es.settings import Settings


class Pending(NamedTuple):
    """The documents of a batch that are new or changed."""

    documents: list[Document]
    digests: list[str]


class Sifted(NamedTuple):
    pending: Pending
    batch: Batch
    """The pending documents, analysed."""
    census: Census
    entries: Entries
    origins: list[tuple[str, str]]
    """The id and the origin of every document, pending or not."""


def try_out(settings: Settings) -> None:
    """Raise now, before they are stored, if these settings cannot be used."""
    batch = analyse([Document("", "", "A trial text.")], settings)
    rank(batch, Corpus(count(batch), settings), settings, TOP)


def sift(documents: Sequence[Document], target: Target, layout: Layout, is_empty: bool) -> Sifted:
    """Analyse the documents that the index does not hold just as they are."""
    digests = list(map(target.digest, documents))
    stored = [None] * len(documents) if is_empty else target.stored_digests(layout, documents)
    differs = [new != old for new, old in zip(digests, stored, strict=True)]
    pending = Pending(list(compress(documents, differs)), list(compress(digests, differs)))
    batch = analyse(pending.documents, layout.settings)
    entries = Entries(
        keys=hashed(map(target.key, documents)),
        checksum=sum(int(digest, 16) for digest in digests),
        pending=np.array(differs, bool),
        replacing=np.array([old is not None for old in compress(stored, differs)], bool),
        lengths=np.array(batch.lengths, np.uint32),
    )
    origins = [(document.id, document.origin) for document in documents]
    return Sifted(pending, batch, Census.of(pending.documents, batch.languages), entries, origins)


def uncount(documents: Sequence[Document], held: Counts, layout: Layout) -> Counts:
    """What to add to `held` so that it no longer counts these documents."""
    return removals(held, analyse(documents, layout.settings))


def votes(ranked: Ranked, live: Mask) -> list[tuple[str, str]]:
    """The identity and the form of each facet value, but for synonyms, whose form the user has chosen."""
    pairs = list(zip(ranked.identities, ranked.phrases, strict=True))
    chosen = {term.identity for term in ranked.terms.values() if term.synonyms}
    return [pair for span in compress(facet_spans(ranked), live) for pair in pairs[span] if pair[0] not in chosen]


def additions_to(
    pending: Pending, batch: Batch, ranked: Ranked, profiler: Profiler, forms: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    """What each document gets under ``kephex``, in any kind of index."""
    found = annotations(batch, ranked, profiler.profiles(batch, ranked), forms)
    for document, digest, added in zip(*pending, found, strict=True):
        yield added | {
            "id": document.id,
            "title": document.title,
            "title_field": document.title_field,
            "text_fields": document.text_fields,
            "digest": digest,
        }
