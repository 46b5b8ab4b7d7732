"""Turning labelled documents into rows for the ranker to learn from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis import analyse
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import CONTENT
from kephex_es.corpus import Corpus, count
from kephex_es.corpus.table import Table
from kephex_es.evaluation.keyphrases import Labelled, stemmed
from kephex_es.ranking import priors, wording
from kephex_es.ranking.blend import shortlist
from kephex_es.ranking.candidates import LONGEST
from kephex_es.ranking.features import describe, heads_first
from kephex_es.ranking.priors import Priors
from kephex_es.settings import Settings

NO_LABELS = Table(np.zeros(0, np.uint64), np.zeros((0, 2), np.int64))
NO_PRIORS = Priors.of(NO_LABELS)


class Examples(NamedTuple):
    """A row for each candidate."""

    signals: Array
    is_right: Array

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, rows: Array) -> Self:
        return type(self)(self.signals[rows], self.is_right[rows])


class Study:
    """The candidates of a labelled collection as `blend` would see them, with the statistics of that collection."""

    def __init__(self, collection: Sequence[Labelled], settings: Settings) -> None:
        batch = analyse([example.document for example in collection], settings)
        self.settings, self.corpus = settings, Corpus(count(batch), settings)
        self.batch = self.corpus.without_boilerplate(batch)
        self.found = shortlist(self.batch)
        self.documents = np.repeat(np.arange(len(collection)), np.diff(self.found.offsets))
        """The document of each candidate."""
        forms = [set().union(*example.gold) for example in collection]
        phrases = wording.phrases(self.batch, self.found.scored(np.zeros(len(self.documents)))).texts()
        self.is_right = np.array([stemmed(p) in forms[d] for p, d in zip(phrases, self.documents, strict=True)], bool)

    def examples(self, known: Priors) -> Examples:
        """With `known` priors, which must not count these documents: the ranker would learn to trust them."""
        return Examples(describe(self.batch, self.corpus, self.settings, self.found, known), self.is_right)

    def labels(self, scores: Array, chosen: Array) -> Table:
        """The counts behind priors, from the `chosen` candidates, for which a ranker without priors gave `scores`."""
        rows, tokens = self.found.rows[chosen], self.batch.tokens
        observed, expected = self.is_right[chosen], scores[chosen].astype(float)
        counts = (
            np.stack([observed, expected * observed.sum() / max(expected.sum(), 1e-9)], axis=1) * priors.UNIT * 1000
        )
        hashes = self.batch.words.hash[tokens.word]
        first, last, is_long = rows["shown"], rows["shown"] + rows["length"] - 1, rows["length"] > 1
        is_turned = heads_first(self.batch)[self.documents[chosen]]
        head, modifier = np.where(is_turned, first, last), np.where(is_turned, last, first)
        uses = [(rows["key"], np.ones(len(rows), bool))]
        uses += [(hashes[head] + priors.AS_HEAD, is_long), (hashes[modifier] + priors.AS_MODIFIER, is_long)]
        for position in range(LONGEST):
            token = np.minimum(first + position, last)
            uses.append(
                (hashes[token] + priors.ANYWHERE, (first + position <= last) & (tokens.role[token] & CONTENT > 0))
            )
        total = Table.total([Table(keys[kept], counts[kept].astype(np.int64)) for keys, kept in uses])
        return Table.of(total.keys, total.rows // 1000)


def most_telling(labels: Table, count: int) -> Table:
    """The `count` keys whose observed and expected numbers differ most."""
    surprise = np.abs(labels.rows[:, 0] - labels.rows[:, 1])
    kept = np.sort(np.argsort(-surprise, kind="stable")[:count])
    return Table(labels.keys[kept], labels.rows[kept])
