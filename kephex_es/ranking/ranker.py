"""From a batch to its keyphrases, by whichever method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import Strings
from kephex_es.corpus import Corpus
from kephex_es.corpus.acronyms import Acronyms, search_key
from kephex_es.errors import UsageError
from kephex_es.ranking import blend, soc_pmi, teket, tfidf, wording
from kephex_es.ranking.mentions import Mentions, mentions
from kephex_es.ranking.spans import Spans
from kephex_es.ranking.terms import Term
from kephex_es.ranking.vocabulary import choose
from kephex_es.settings import Settings

WEAK = 0.05
"""A phrase that scores less is too weak to be a facet."""
MOST_PHRASES = 1000

_METHODS = {"blend": blend.score, "teket": teket.score, "soc-pmi": soc_pmi.score, "tfidf": tfidf.score}


@dataclass(frozen=True)
class Ranked:
    """The keyphrases of a batch, best first. Document `d` owns entries `offsets[d]:offsets[d + 1]`."""

    batch: Batch
    """Without its boilerplate."""
    spans: Spans
    written: Strings
    """In a form from the text; or the long form of an acronym, or the first of a group of synonyms."""
    mentions: Mentions
    terms: dict[int, Term]
    """For each entry that is listed by the user or was found as an acronym, what it stands for."""

    @cached_property
    def folded(self) -> Strings:
        return wording.identities(self.batch, self.spans, self.terms)

    @cached_property
    def hashes(self) -> Array:
        """Of the identities."""
        return self.folded.hashes()

    @cached_property
    def phrases(self) -> list[str]:
        return self.written.texts()

    @cached_property
    def identities(self) -> list[str]:
        return self.folded.texts()

    def acronyms(self, known: Acronyms) -> dict[int, tuple[str, list[str]]]:
        """For each entry that acronyms stand for, here or elsewhere, its identity and the search keys of those."""
        may_have = known.are_long_forms(self.hashes)
        may_have[list(self.terms)] = True
        entries, found = np.flatnonzero(may_have), {}
        documents = (np.searchsorted(self.offsets, entries, "right") - 1).tolist()
        for entry, document, own in zip(entries.tolist(), documents, self.folded.take(entries).texts(), strict=True):
            code, term = self.batch.languages[document], self.terms.get(entry)
            identities = (term and term.synonyms) or [own]
            keys = {key for identity in identities for key in known.by_long_form.get((code, identity), ())}
            if term and term.acronym:
                keys.add(search_key(code, term.acronym))
            if keys:
                found[entry] = own, sorted(keys)
        return found

    @property
    def offsets(self) -> Array:
        return self.spans.offsets

    @property
    def scores(self) -> Array:
        """In (0, 1]."""
        return self.spans.scores


def check_top(top: int) -> None:
    if not 1 <= top <= MOST_PHRASES:
        raise UsageError(f"The number of keyphrases must be from 1 to {MOST_PHRASES:,}, not {top}.")


def rank(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Ranked:
    """The `top` keyphrases of each document of `batch`; more only if it has more that must be kept."""
    check_top(top)
    batch = corpus.without_boilerplate(batch)
    scored = _METHODS[settings.method](batch, corpus, settings, top)
    mentioned = mentions(batch, corpus.acronyms, settings.vocabulary)
    spans, terms = choose(batch, scored, mentioned, top, settings.method == "blend", WEAK)
    return Ranked(batch, spans, wording.phrases(batch, spans, terms), mentioned, terms)
