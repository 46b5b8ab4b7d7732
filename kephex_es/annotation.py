"""Ranked phrases as the fields that are stored under ``kephex``."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.corpus import Corpus, Counts
from kephex_es.layout import escape
from kephex_es.profiles import Profiler
from kephex_es.ranking import WEAK, Ranked, rank
from kephex_es.settings import Settings

TOP = 15
"""How many phrases a document gets weights for."""
FEWEST_FACETS = 5
"""Past this many, a phrase becomes a facet value only if it is not weak."""

_SMALLEST_NUMBER = 0.001  # a weight of zero would fail the document


def _facet_spans(ranked: Ranked) -> list[slice]:
    """For each document, the part of `ranked` that becomes its facet values."""
    starts, ends = ranked.offsets[:-1], ranked.offsets[1:]
    strong = np.diff(np.concatenate([[0], np.cumsum(ranked.scores >= WEAK)])[ranked.offsets])
    stops = np.minimum(ends, starts + np.maximum(strong, FEWEST_FACETS))
    return list(map(slice, starts.tolist(), stops.tolist()))


class Annotator:
    """Ranks and profiles batches against one collection's counts. Threads may share it."""

    def __init__(self, counts: Counts, settings: Settings, workers: int | None = None) -> None:
        self._settings = settings
        self._corpus = Corpus(counts, settings, workers)
        self._profiler = Profiler(counts)

    def rank(self, batch: Batch) -> Ranked:
        return rank(batch, self._corpus, self._settings, TOP)

    def annotations(self, ranked: Ranked) -> Iterator[dict[str, Any]]:
        """Each document's fields, with its phrases in its own forms."""
        profiles, shorts = self._profiler.profiles(ranked), ranked.acronyms(self._corpus.acronyms)
        keys, phrases = ranked.identities, ranked.phrases
        escaped, scores, weights = list(map(escape, keys)), _rounded(ranked.scores), _rounded(profiles.weights)
        spans = zip(_facet_spans(ranked), pairwise(ranked.offsets.tolist()), strict=True)
        own = zip(ranked.batch.languages, profiles.terms, profiles.sketches, spans, strict=True)
        for language, terms, sketch, (facets, (start, end)) in own:
            acronyms = [
                {"short": short, "key": keys[entry]}
                for entry in range(start, facets.stop)
                for short in shorts.get(entry, ())
            ]
            yield {
                "language": language,
                "phrases": phrases[facets],
                "keys": keys[facets],
                "scores": scores[facets],
                "weights": dict(zip(escaped[start:end], weights[start:end], strict=True)),
                "terms": terms,
                "sketch": sketch,
            } | ({"acronyms": acronyms} if acronyms else {})


def _rounded(numbers: np.ndarray) -> list[float]:
    return np.maximum(numbers.astype(float).round(3), _SMALLEST_NUMBER).tolist()
