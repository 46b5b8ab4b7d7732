"""From a batch to its keyphrases, by whichever method."""

from dataclasses import dataclass
from functools import cached_property

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.corpus import Corpus
from kephex_es.errors import UsageError
from kephex_es.ranking import blend, soc_pmi, teket, tfidf, wording
from kephex_es.ranking.selection import select
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings

WEAK = 0.05
"""A phrase that scores less is too weak to be a facet."""
MOST_PHRASES = 1000

_METHODS = {"blend": blend.score, "teket": teket.score, "soc-pmi": soc_pmi.score, "tfidf": tfidf.score}
_OVERLAP = {"blend": 0.85}


@dataclass(frozen=True)
class Ranked:
    """The keyphrases of a batch, best first. Document `d` owns entries `offsets[d]:offsets[d + 1]`."""

    batch: Batch
    """Without its boilerplate."""
    spans: Spans
    phrases: list[str]
    """In a form from the text."""
    idf: Array

    @cached_property
    def identities(self) -> list[str]:
        return wording.identities(self.batch, self.spans)

    @property
    def offsets(self) -> Array:
        return self.spans.offsets

    @property
    def scores(self) -> Array:
        """In (0, 1]."""
        return self.spans.scores

    @property
    def first(self) -> Array:
        return self.spans.first

    @property
    def length(self) -> Array:
        return self.spans.length

    @property
    def roles(self) -> Array:
        return self.batch.tokens.role


def check_top(top: int) -> None:
    if not 1 <= top <= MOST_PHRASES:
        raise UsageError(f"The number of keyphrases must be from 1 to {MOST_PHRASES:,}, not {top}.")


def rank(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Ranked:
    """The `top` keyphrases of each document of `batch`."""
    check_top(top)
    batch = corpus.without_boilerplate(batch)
    scored = _METHODS[settings.method](batch, corpus, settings, top)
    spans, _ = select(batch.tokens, batch.words, scored, top, _OVERLAP.get(settings.method, 1.0))
    return Ranked(batch, spans, wording.phrases(batch, spans), tfidf.idf(batch, corpus, spans))
