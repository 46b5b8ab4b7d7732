"""Ranked phrases as the fields that are stored under ``kephex``."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import split
from kephex_es.corpus import Corpus, Counts
from kephex_es.layout import escape_all
from kephex_es.profiles import Profiler, Profiles
from kephex_es.ranking import WEAK, Ranked, rank
from kephex_es.settings import Settings

TOP = 15
"""How many phrases a document gets weights for."""
FEWEST_FACETS = 5
"""Past this many, a phrase becomes a facet value only if it is not weak."""

_SMALLEST_NUMBER = 0.001  # a weight of zero would fail the document


@dataclass(frozen=True)
class Annotations:
    """What a batch's documents are given, in columns: they wait on disk, and so are made of few objects."""

    languages: list[str]
    offsets: Array
    """Document `d` owns the phrases `offsets[d]:offsets[d + 1]`."""
    is_facet: Array
    """For each phrase. A document's facet values come first."""
    keys: list[str]
    phrases: list[str]
    """In the documents' own forms. Like `keys`, each document's are as `Strings.joined` gives them."""
    scores: Array
    acronyms: dict[int, list[dict[str, str]]]
    """For each document that has any, the acronyms that find its facet values."""
    profiles: Profiles

    def fields(self, forms: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        """Each document's. `forms` has, by identity, the facet values that take the place of its own phrases."""
        profiles, scores, weights = self.profiles, _rounded(self.scores), _rounded(self.profiles.weights)
        facets = np.diff(np.append(0, np.cumsum(self.is_facet))[self.offsets]).tolist()
        for document, (start, end) in enumerate(pairwise(self.offsets.tolist())):
            keys, count = split(self.keys[document]), facets[document]
            fields = {
                "language": self.languages[document],
                "phrases": list(map(forms.get, keys[:count], split(self.phrases[document]))),
                "keys": keys[:count],
                "scores": scores[start : start + count].tolist(),
                "weights": dict(zip(escape_all(keys), weights[start:end].tolist(), strict=True)),
                "terms": profiles.terms[document],
                "sketch": profiles.sketches[document],
            }
            if document in self.acronyms:
                fields["acronyms"] = self.acronyms[document]
            yield fields


class Annotator:
    """Ranks and profiles batches against one collection's counts. Threads may share it."""

    def __init__(self, counts: Counts, settings: Settings, workers: int | None = None) -> None:
        self._settings = settings
        self._corpus = Corpus(counts, settings, workers)
        self._profiler = Profiler(counts, workers)

    def rank(self, batch: Batch) -> Ranked:
        return rank(batch, self._corpus, self._settings, TOP)

    def annotations(self, ranked: Ranked) -> Annotations:
        owners = np.repeat(np.arange(len(ranked.batch)), np.diff(ranked.offsets))
        is_facet = (np.arange(len(owners)) - ranked.offsets[owners] < FEWEST_FACETS) | (ranked.scores >= WEAK)
        acronyms: dict[int, list[dict[str, str]]] = {}
        for entry, (key, shorts) in ranked.acronyms(self._corpus.acronyms).items():
            if is_facet[entry]:
                acronyms.setdefault(int(owners[entry]), []).extend({"short": short, "key": key} for short in shorts)
        return Annotations(
            ranked.batch.languages,
            ranked.offsets,
            is_facet,
            ranked.folded.grouped(ranked.offsets),
            ranked.written.grouped(ranked.offsets),
            ranked.scores,
            acronyms,
            self._profiler.profiles(ranked),
        )


def _rounded(numbers: Array) -> Array:
    return np.maximum(numbers.astype(float).round(3), _SMALLEST_NUMBER)
