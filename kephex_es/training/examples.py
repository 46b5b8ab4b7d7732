"""Turning labelled documents into rows for the ranker to learn from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis import analyse
from kephex_es.analysis.kernels import Array
from kephex_es.corpus import Corpus, count
from kephex_es.evaluation.keyphrases import Labelled, stemmed
from kephex_es.ranking import wording
from kephex_es.ranking.blend import shortlist
from kephex_es.ranking.features import describe
from kephex_es.ranking.signals import SIGNALS
from kephex_es.settings import Settings


class Examples(NamedTuple):
    """A row for each candidate, the candidates of one document together."""

    signals: Array
    is_right: Array
    sizes: Array
    """For each document, its number of candidates."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def of_documents(self, chosen: Array) -> Self:
        rows = np.repeat(chosen, self.sizes)
        return type(self)(self.signals[rows], self.is_right[rows], self.sizes[chosen])


def examples(collection: Sequence[Labelled], settings: Settings) -> Examples:
    """The candidates of `collection` as `blend` would see them, with the statistics of that collection alone."""
    batch = analyse([example.document for example in collection], settings)
    corpus = Corpus(count(batch), settings)
    batch = corpus.without_boilerplate(batch)
    found = shortlist(batch)
    signals = np.concatenate([np.zeros((0, len(SIGNALS)), np.float32), *describe(batch, corpus, settings, found)])
    phrases = wording.phrases(batch, found.scored(np.zeros(len(found.rows))))
    is_right = []
    for example, start, end in zip(collection, found.offsets, found.offsets[1:], strict=False):
        forms = set().union(*example.gold)
        is_right += [stemmed(phrase) in forms for phrase in phrases[start:end]]
    return Examples(signals, np.array(is_right, bool), np.diff(found.offsets))
