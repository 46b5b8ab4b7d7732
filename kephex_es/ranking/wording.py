"""Turning spans back into strings. `terms` says what some of them stand for."""

from collections.abc import Mapping

from kephex_es.analysis import Batch, excerpts
from kephex_es.ranking.spans import Spans
from kephex_es.ranking.terms import Term


def phrases(batch: Batch, spans: Spans, terms: Mapping[int, Term] | None = None) -> list[str]:
    """As the text has them, but for an acronym, which is written out, and a synonym, which gives way to the first."""
    found = excerpts.written(batch, spans.first, spans.length)
    if terms:
        own = excerpts.folded(batch, spans.first[list(terms)], spans.length[list(terms)])
        for (entry, term), words in zip(terms.items(), own, strict=True):
            if term.phrase and (term.synonyms or words != term.identity):
                found[entry] = term.phrase
    return found


def identities(batch: Batch, spans: Spans, terms: Mapping[int, Term] | None = None) -> list[str]:
    """As `languages.identity` gives them."""
    found = excerpts.folded(batch, spans.first, spans.length)
    for entry, term in (terms or {}).items():
        found[entry] = term.identity
    return found
