"""Ranked phrases as the fields that are stored under ``kephex``."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.layout import escape
from kephex_es.profiles import Profiles
from kephex_es.ranking import WEAK, Ranked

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


def annotations(batch: Batch, ranked: Ranked, profiles: Profiles) -> Iterator[dict[str, Any]]:
    """Each document's fields, with its phrases in its own forms."""
    keys, phrases = ranked.identities, ranked.phrases
    escaped, scores, weights = list(map(escape, keys)), _rounded(ranked.scores), _rounded(profiles.weights)
    spans = zip(_facet_spans(ranked), pairwise(ranked.offsets.tolist()), strict=True)
    for language, terms, (facets, (start, end)) in zip(batch.languages, profiles.terms, spans, strict=True):
        acronyms = [
            {"short": short, "key": keys[entry]}
            for entry in range(start, facets.stop)
            for short in profiles.acronyms.get(entry, ())
        ]
        yield {
            "language": language,
            "phrases": phrases[facets],
            "keys": keys[facets],
            "scores": scores[facets],
            "weights": dict(zip(escaped[start:end], weights[start:end], strict=True)),
            "terms": terms,
        } | ({"acronyms": acronyms} if acronyms else {})


def _rounded(numbers: np.ndarray) -> list[float]:
    return np.maximum(numbers.astype(float).round(3), _SMALLEST_NUMBER).tolist()
