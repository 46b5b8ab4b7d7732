"""Ranked phrases as the fields that are stored under ``kephex``."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import split
from kephex_es.corpus import Corpus, Counts
from kephex_es.layout import escape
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
    keys: str
    phrases: str
    """In the documents' own forms. Like `keys`, they are as `Strings.joined` gives them."""
    scores: Array
    acronyms: dict[int, list[str]]
    """For each phrase that has any, the acronyms that find it."""
    profiles: Profiles

    def fields(self, forms: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        """Each document's. `forms` has, by identity, the facet values that take the place of its own phrases."""
        keys, profiles = split(self.keys), self.profiles
        phrases = list(map(forms.get, keys, split(self.phrases)))
        escaped, scores, weights = list(map(escape, keys)), _rounded(self.scores), _rounded(profiles.weights)
        starts, ends = self.offsets[:-1].tolist(), self.offsets[1:].tolist()
        stops = (self.offsets[:-1] + np.diff(np.append(0, np.cumsum(self.is_facet))[self.offsets])).tolist()
        acronyms: dict[int, list[dict[str, str]]] = {}
        for entry in filter(self.is_facet.__getitem__, self.acronyms):
            own = acronyms.setdefault(bisect(ends, entry), [])
            own += [{"short": short, "key": keys[entry]} for short in self.acronyms[entry]]
        for document, (start, stop, end) in enumerate(zip(starts, stops, ends, strict=True)):
            fields = {
                "language": self.languages[document],
                "phrases": phrases[start:stop],
                "keys": keys[start:stop],
                "scores": scores[start:stop],
                "weights": dict(zip(escaped[start:end], weights[start:end], strict=True)),
                "terms": profiles.terms[document],
                "sketch": profiles.sketches[document],
            }
            if document in acronyms:
                fields["acronyms"] = acronyms[document]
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
        places = np.arange(len(ranked.scores)) - np.repeat(ranked.offsets[:-1], np.diff(ranked.offsets))
        return Annotations(
            ranked.batch.languages,
            ranked.offsets,
            (places < FEWEST_FACETS) | (ranked.scores >= WEAK),
            ranked.folded.joined(),
            ranked.written.joined(),
            ranked.scores,
            ranked.acronyms(self._corpus.acronyms),
            self._profiler.profiles(ranked),
        )


def _rounded(numbers: Array) -> list[float]:
    return np.maximum(numbers.astype(float).round(3), _SMALLEST_NUMBER).tolist()
