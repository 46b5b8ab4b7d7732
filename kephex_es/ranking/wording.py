"""Turning spans back into strings. `terms` says what some of them stand for."""

from collections.abc import Mapping

from kephex_es.analysis import Batch, excerpts
from kephex_es.analysis.strings import Strings
from kephex_es.ranking.spans import Spans
from kephex_es.ranking.terms import Term


def phrases(batch: Batch, spans: Spans, terms: Mapping[int, Term] | None = None) -> Strings:
    """As the text has them, but for an acronym, which is written out, and a synonym, which gives way to the first."""
    found = excerpts.written(batch, spans.first, spans.length)
    if not terms:
        return found
    own = excerpts.folded(batch, spans.first[list(terms)], spans.length[list(terms)]).texts()
    named = {}
    for (entry, term), words in zip(terms.items(), own, strict=True):
        if term.phrase and (term.synonyms or words != term.identity):
            named[entry] = term.phrase
    return found.replaced(named)


def identities(batch: Batch, spans: Spans, terms: Mapping[int, Term] | None = None) -> Strings:
    """As `languages.identity` gives them."""
    found = excerpts.folded(batch, spans.first, spans.length)
    return found.replaced({entry: term.identity for entry, term in terms.items()}) if terms else found
