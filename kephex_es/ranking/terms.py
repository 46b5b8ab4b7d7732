"""The runs of tokens that stand for something settled: a phrase in the user's lists, or an acronym's long form."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from kephex_es import languages
from kephex_es.analysis import Batch, analyse, excerpts
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.scanner import NONPROSE
from kephex_es.corpus.acronyms import Acronyms, LongForm
from kephex_es.corpus.definitions import Uses
from kephex_es.documents import Document
from kephex_es.ranking.finder import Finder, Occurrences
from kephex_es.settings import Settings, Vocabulary


class Term(NamedTuple):
    """What becomes of a phrase."""

    identity: str
    phrase: str | None = None
    """How it is shown, if not as the text has it."""
    acronym: str | None = None
    """The acronym that led to it."""
    synonyms: tuple[str, ...] = ()
    """The identities of its whole group."""
    is_blocked: bool = False
    is_kept: bool = False


class Mentions(NamedTuple):
    """Where terms occur, in the order of the tokens. No run of tokens is mentioned twice."""

    found: Occurrences
    terms: list[Term]


def mentions(batch: Batch, acronyms: Acronyms, vocabulary: Vocabulary) -> Mentions:
    found, meanings = _acronyms(batch, acronyms)
    if not vocabulary:
        terms = [Term(long.identity, long.phrase, acronym) for _, acronym, long in meanings]
        return Mentions(found.then(), terms)
    codes, scopes = np.unique(batch.languages, return_inverse=True)
    finder, listed = _finder(vocabulary, acronyms, tuple(codes.tolist()))
    own = finder.find(batch, scopes)
    present, which = np.unique(own.which, return_inverse=True)
    terms = [_as_listed(*meaning, _lists(vocabulary, acronyms, meaning[0])) for meaning in meanings]
    both = found.then(own._replace(which=which + len(terms)))
    return Mentions(both, terms + [listed[number] for number in present.tolist()])


def _acronyms(batch: Batch, acronyms: Acronyms) -> tuple[Occurrences, list[tuple[str, str, LongForm]]]:
    """The acronyms that join a long form; and for each meaning, its language, its acronym and that form."""
    uses = Uses.of(batch)
    _, examples, spelling = np.unique(batch.tokens.spelling[uses.token], return_index=True, return_inverse=True)
    codes = map(batch.languages.__getitem__, uses.document[examples].tolist())
    spelt = list(zip(codes, uses.acronyms(batch, examples), strict=True))
    numbers = {acronym: number for number, acronym in enumerate(spelt)}  # one for the singular and the plural
    which = np.array([numbers[acronym] for acronym in spelt], np.int64)[spelling]
    meanings = [(*acronym, acronyms.meaning(*acronym)) for acronym in spelt]

    in_document = uses.document.astype(np.int64) << 32 | which
    defining = np.flatnonzero(uses.long_length)
    defined, firsts = np.unique(in_document[defining], return_index=True)
    for language, acronym, identity, phrase in uses.definitions(batch, defining[firsts]):
        own = LongForm(identity, phrase)
        meanings.append((language, acronym, own if acronyms.accepts(language, acronym, own) else None))
    place = np.searchsorted(defined, in_document)
    which = np.where(np.append(defined, -1)[place] == in_document, len(spelt) + place, which)

    joins = np.array([long is not None for _, _, long in meanings], bool)
    found = np.stack([uses.document, uses.token, np.ones_like(which), np.cumsum(joins)[which] - 1])[:, joins[which]]
    return Occurrences(*found), [(language, acronym, long) for language, acronym, long in meanings if long]


def _as_listed(language: str, acronym: str, long: LongForm, lists: dict[str, Term]) -> Term:
    """An acronym shares its long form's fate, unless the user has given it synonyms of its own."""
    own = lists.get(languages.identity(acronym, language))
    if own and own.synonyms:
        return own
    term = lists.get(long.identity) or (own or Term(""))._replace(identity=long.identity)
    return term._replace(phrase=term.phrase or long.phrase, acronym=acronym)


@lru_cache(8)
def _finder(vocabulary: Vocabulary, acronyms: Acronyms, codes: tuple[str, ...]) -> tuple[Finder, list[Term]]:
    """One scope for each of the languages, and the term of each phrase that it finds."""
    lists = [_lists(vocabulary, acronyms, code) for code in codes]
    wanted = [(scope, words) for scope, terms in enumerate(lists) for words in terms]
    return Finder(wanted), [term for terms in lists for term in terms.values()]


@lru_cache(32)
def _lists(vocabulary: Vocabulary, acronyms: Acronyms, language: str) -> dict[str, Term]:
    """The term for the folded words of each listed phrase. What is said of one phrase holds for its whole group."""
    folded = _folded(vocabulary, language)
    terms: dict[str, Term] = {}
    for group in vocabulary.synonyms:
        identities = tuple(languages.identity(phrase, language) for phrase in group)
        for phrase in filter(folded.__contains__, group):
            terms.setdefault(folded[phrase], Term(identities[0], group[0], synonyms=identities))
    long_forms = {key: long for (code, long), keys in acronyms.by_long_form.items() if code == language for key in keys}

    def identities_of(phrases: Iterable[str]) -> set[str]:
        found = set()
        for phrase in filter(folded.__contains__, phrases):
            term = terms.setdefault(folded[phrase], Term(languages.identity(phrase, language)))
            found.add(term.identity)
            if not term.synonyms and (long := long_forms.get(phrase) or long_forms.get(term.identity)):
                found.add(terms.setdefault(long, Term(long)).identity)
        return found

    blocked = identities_of(vocabulary.block)
    kept = identities_of(vocabulary.keep) - blocked
    return {
        words: term._replace(is_blocked=term.identity in blocked, is_kept=term.identity in kept)
        for words, term in terms.items()
    }


def _folded(vocabulary: Vocabulary, language: str) -> dict[str, str]:
    """Each phrase that can occur in prose, with its words as the scanner cuts them: "input/output" has three."""
    phrases = [*vocabulary.block, *vocabulary.keep, *(phrase for group in vocabulary.synonyms for phrase in group)]
    batch = analyse([Document("", "", phrase) for phrase in phrases], Settings(language=language))
    firsts, ends = batch.tokens.bounds[:, 0], batch.tokens.bounds[:, 2]
    code: Array = np.append(0, np.cumsum(batch.tokens.place & NONPROSE > 0))
    is_prose = (code[firsts] == code[ends]) & (batch.lengths > 0)
    words = excerpts.folded(batch, firsts[is_prose].astype(np.int32), (ends - firsts)[is_prose].astype(np.int32))
    folded = dict(zip(compress(phrases, is_prose), words, strict=True))
    if lost := [phrase for phrase in vocabulary.keep if phrase not in folded]:
        logging.getLogger("kephex_es").warning(
            "Code, addresses and punctuation are not searched for phrases, so these cannot be kept: %s.",
            ", ".join(map(repr, lost[:10])) + ", and more" * (len(lost) > 10),
        )
    return folded
