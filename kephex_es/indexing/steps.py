"""What the passes do to one batch. These are plain functions, so they can run on any thread or machine."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch, analyse
from kephex_es.annotation import TOP, Annotations, Annotator, FacetValues
from kephex_es.corpus import Corpus, Counts, count, removals
from kephex_es.documents import Document, Reject
from kephex_es.engine import Action, bulk
from kephex_es.errors import SourceError
from kephex_es.indexing.forms import Votes
from kephex_es.indexing.ledger import Entries, Mask, hashed
from kephex_es.indexing.mapping import Census
from kephex_es.indexing.targets import Target
from kephex_es.layout import Layout
from kephex_es.ranking import rank
from kephex_es.settings import Settings


class Pending(NamedTuple):
    """The documents of a batch that are new or changed."""

    documents: list[Document]
    digests: list[str]


class Standing(NamedTuple):
    """How a batch compares with the index, in the terms of `Entries`."""

    checksum: int
    pending: Mask
    replacing: Mask


class Survey(NamedTuple):
    """What the whole run must know of a batch."""

    census: Census
    entries: Entries
    origins: list[tuple[str, str]]
    """The id and the origin of every document, pending or not."""


class Poll(NamedTuple):
    votes: Votes
    languages: Counter[str]


class Written(NamedTuple):
    indexed: int
    rejects: list[Reject]


def try_out(settings: Settings) -> None:
    """Raise now, before they are stored, if these settings cannot be used."""
    batch = analyse([Document("", "", "A trial text.")], settings)
    rank(batch, Corpus(count(batch), settings), settings, TOP)


def compare(
    documents: Sequence[Document], digests: list[str], target: Target, layout: Layout, is_empty: bool
) -> Standing:
    stored = [None] * len(documents) if is_empty else target.stored_digests(layout, documents)
    differs = [new != old for new, old in zip(digests, stored, strict=True)]
    replacing = [old is not None for old in compress(stored, differs)]
    return Standing(_checksum(digests), np.array(differs, bool), np.array(replacing, bool))


def sift(
    documents: Sequence[Document], target: Target, layout: Layout, is_empty: bool, standing: Standing | None = None
) -> tuple[Pending, Batch, Survey]:
    """Analyse the documents that the index does not hold just as they are, or did not when `standing` was taken."""
    digests = list(map(target.digest, documents))
    if standing and standing.checksum != _checksum(digests):
        raise SourceError(f"The input changed during the run, at or after {documents[0].origin}. Run this again.")
    standing = standing or compare(documents, digests, target, layout, is_empty)
    differs = standing.pending.tolist()
    pending = Pending(list(compress(documents, differs)), list(compress(digests, differs)))
    batch = analyse(pending.documents, layout.settings).without_positions()
    entries = Entries(hashed(map(target.key, documents)), *standing, lengths=np.array(batch.lengths, np.uint32))
    origins = [(document.id, document.origin) for document in documents]
    return pending, batch, Survey(Census.of(pending.documents, batch.languages), entries, origins)


def retire(pending: Pending, replacing: Mask, target: Target, layout: Layout, held: Counts) -> Counts:
    """What to add to `held` so that it no longer counts the stored versions of these documents."""
    ids = [document.id for document in compress(pending.documents, replacing)]
    return uncount(target.old_versions(layout, ids), held, layout)


def uncount(documents: Sequence[Document], held: Counts, layout: Layout) -> Counts:
    """What to add to `held` so that it no longer counts these documents."""
    return removals(held, analyse(documents, layout.settings))


def annotate(annotator: Annotator, batch: Batch, live: Mask) -> tuple[Annotations, Poll]:
    """What the documents are given, and the live ones' votes on the facet values that the user has not named."""
    ranked = annotator.rank(batch)
    annotations = annotator.annotations(ranked)
    has_vote = annotations.is_facet & np.repeat(live, np.diff(ranked.offsets))
    has_vote[[entry for entry, term in ranked.terms.items() if term.synonyms]] = False
    votes = Votes.of(ranked.folded, ranked.written, ranked.hashes, np.flatnonzero(has_vote))
    return annotations, Poll(votes, Counter(compress(batch.languages, live.tolist())))


@dataclass(frozen=True)
class Finish:
    """The last step, with all that it needs of the whole run."""

    target: Target
    layout: Layout
    forms: Mapping[str, str]

    @cached_property
    def _shown(self) -> FacetValues:
        return FacetValues(self.forms)

    def actions(self, pending: Pending, annotations: Annotations, live: Mask) -> list[Action]:
        actions = []
        for document, digest, added in compress(zip(*pending, annotations.fields(self._shown), strict=True), live):
            added.update(
                id=document.id,
                title=document.title,
                title_field=document.title_field,
                text_fields=document.text_fields,
                digest=digest,
            )
            actions.append(self.target.action(self.layout, document, added))
        return actions

    def write(self, actions: Iterable[Action]) -> Iterator[Written]:
        for receipt in bulk(self.target.connection, self.layout.index, actions, self.target.bulk_params):
            rejects = []
            for failure in receipt.failures:
                if reason := self.target.reason(self.layout, failure):
                    document = failure.action.tag
                    rejects.append(Reject(document.origin or document.id, reason, document.fields))
            yield Written(receipt.done + len(receipt.failures) - len(rejects), rejects)


def _checksum(digests: Iterable[str]) -> int:
    return sum(int(digest, 16) for digest in digests)
