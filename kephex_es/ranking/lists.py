"""The user's lists, made ready for the languages and the acronyms of a collection."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress

import numpy as np

from kephex_es import languages
from kephex_es.analysis import analyse, excerpts
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.scanner import NONPROSE
from kephex_es.corpus.acronyms import Acronyms, LongForm
from kephex_es.corpus.definitions import Acronym
from kephex_es.documents import Document
from kephex_es.ranking.finder import Finder
from kephex_es.ranking.terms import Term
from kephex_es.settings import Settings, Vocabulary

LongForms = tuple[tuple[str, str], ...]
"""Pairs of a listed acronym's search key and its long form's identity."""


class Lists:
    def __init__(self, vocabulary: Vocabulary, long_forms: dict[str, LongForms]) -> None:
        self._by_words = {code: _terms(vocabulary, code, own) for code, own in long_forms.items()}
        self.finder = Finder([(scope, words) for scope, own in enumerate(self._by_words.values()) for words in own])
        """With one scope for each language."""
        self.terms = [term for own in self._by_words.values() for term in own.values()]
        """One for each thing that `finder` looks for."""

    @staticmethod
    def of(vocabulary: Vocabulary, codes: list[str], acronyms: Acronyms) -> Lists:
        """They are made once for all the batches, and all the calls, that list the same acronyms."""
        listed = {code: _single_words(vocabulary, code) for code in codes}
        pairs: dict[str, list[tuple[str, str]]] = {code: [] for code in codes}
        for (code, long), keys in acronyms.by_long_form.items():
            for key in listed.get(code, frozenset()).intersection(keys):
                pairs[code].append((key, long))
        return _cached(vocabulary, tuple((code, tuple(sorted(own))) for code, own in pairs.items()))

    def for_acronym(self, acronym: Acronym, long: LongForm) -> Term:
        """An acronym shares its long form's fate, unless the user has given it synonyms of its own."""
        language, spelling = acronym
        own = self._by_words[language].get(languages.identity(spelling, language), Term(""))
        if own.synonyms:
            return own
        term = self._by_words[language].get(long.identity) or own._replace(identity=long.identity)
        return term._replace(phrase=term.phrase or long.phrase, acronym=spelling)


@lru_cache(8)
def _cached(vocabulary: Vocabulary, long_forms: tuple[tuple[str, LongForms], ...]) -> Lists:
    return Lists(vocabulary, dict(long_forms))


@lru_cache(16)
def _terms(vocabulary: Vocabulary, language: str, long_forms: LongForms) -> dict[str, Term]:
    """The term for the folded words of each listed phrase. What is said of one phrase holds for its whole group."""
    folded, longs = _folded(vocabulary, language), dict(long_forms)
    terms: dict[str, Term] = {}
    for group in vocabulary.synonyms:
        identities = tuple(languages.identity(phrase, language) for phrase in group)
        for phrase in filter(folded.__contains__, group):
            terms.setdefault(folded[phrase], Term(identities[0], group[0], synonyms=identities))

    def identities_of(phrases: Iterable[str]) -> set[str]:
        found = set()
        for phrase in filter(folded.__contains__, phrases):
            term = terms.setdefault(folded[phrase], Term(languages.identity(phrase, language)))
            found.add(term.identity)
            if not term.synonyms and (long := longs.get(phrase) or longs.get(term.identity)):
                found.add(terms.setdefault(long, Term(long)).identity)
        return found

    blocked = identities_of(vocabulary.block)
    kept = identities_of(vocabulary.keep) - blocked
    return {
        words: term._replace(is_blocked=term.identity in blocked, is_kept=term.identity in kept)
        for words, term in terms.items()
    }


@lru_cache(16)
def _single_words(vocabulary: Vocabulary, language: str) -> frozenset[str]:
    """The search keys that the blocked and kept phrases would have if they were acronyms."""
    words = [phrase for phrase in (*vocabulary.block, *vocabulary.keep) if " " not in phrase]
    return frozenset([*words, *(languages.identity(word, language) for word in words)])


@lru_cache(16)
def _folded(vocabulary: Vocabulary, language: str) -> dict[str, str]:
    """Each phrase that can occur in prose, with its words as the scanner cuts them: "input/output" has three."""
    phrases = [*vocabulary.block, *vocabulary.keep, *(phrase for group in vocabulary.synonyms for phrase in group)]
    batch = analyse([Document("", "", phrase) for phrase in phrases], Settings(language=language))
    firsts, ends = batch.tokens.bounds[:, 0], batch.tokens.bounds[:, 2]
    code: Array = np.append(0, np.cumsum(batch.tokens.place & NONPROSE > 0))
    is_prose = (code[firsts] == code[ends]) & (batch.lengths > 0)
    words = excerpts.folded(batch, firsts[is_prose].astype(np.int32), (ends - firsts)[is_prose].astype(np.int32))
    folded = dict(zip(compress(phrases, is_prose), words.texts(), strict=True))
    if lost := [phrase for phrase in vocabulary.keep if phrase not in folded]:
        logging.getLogger("kephex_es").warning(
            "Code, addresses and punctuation are not searched for phrases, so these cannot be kept: %s.",
            ", ".join(map(repr, lost[:10])) + ", and more" * (len(lost) > 10),
        )
    return folded
