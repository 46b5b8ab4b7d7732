"""Ranked phrases as the fields that are stored under ``kephex``."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array, look_up, table_of
from kephex_es.analysis.strings import Strings, split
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


class FacetValues:
    """The forms that take the place of documents' own, by identity."""

    def __init__(self, forms: Mapping[str, str]) -> None:
        self._keys, self._forms = table_of(Strings.of(forms).hashes()), Strings.of(forms.values())
        self._hashes = self._forms.hashes()

    def in_place_of(self, keys: Array, forms: Array) -> tuple[Array, list[str]]:
        """Which phrases, given as the hashes of their identities and forms, are to be shown otherwise, and how."""
        found = look_up(*self._keys, keys)
        known = np.flatnonzero(found >= 0)
        other = known[self._hashes[found[known]] != forms[known]]
        return other, self._forms.take(found[other]).texts()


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
    hashes: tuple[Array, Array]
    """Of each key, and of each phrase."""
    scores: Array
    acronyms: dict[int, list[dict[str, str]]]
    """For each document that has any, the acronyms that find its facet values."""
    profiles: Profiles

    def fields(self, shown: FacetValues) -> Iterator[dict[str, Any]]:
        """Each document's."""
        changed, forms = shown.in_place_of(*self.hashes)
        changes, cuts = list(zip(changed.tolist(), forms, strict=True)), np.searchsorted(changed, self.offsets).tolist()
        profiles, scores, weights = self.profiles, _rounded(self.scores), _rounded(self.profiles.weights)
        facets = np.diff(np.append(0, np.cumsum(self.is_facet))[self.offsets]).tolist()
        for document, (start, end) in enumerate(pairwise(self.offsets.tolist())):
            keys, phrases, count = split(self.keys[document]), split(self.phrases[document]), facets[document]
            for entry, form in changes[cuts[document] : cuts[document + 1]]:
                phrases[entry - start] = form
            fields = {
                "language": self.languages[document],
                "phrases": phrases[:count],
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
            (ranked.hashes, ranked.written.hashes()),
            ranked.scores,
            acronyms,
            self._profiler.profiles(ranked),
        )


def _rounded(numbers: Array) -> Array:
    return np.maximum(numbers.astype(float).round(3), _SMALLEST_NUMBER)
