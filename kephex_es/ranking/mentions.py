"""The runs of tokens that stand for something settled: a phrase in the user's lists, or an acronym's long form."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.corpus.acronyms import Acronyms, LongForm
from kephex_es.corpus.definitions import Acronym, Uses
from kephex_es.ranking.finder import Occurrences
from kephex_es.ranking.lists import Lists
from kephex_es.ranking.terms import Term
from kephex_es.settings import Vocabulary


class Mentions(NamedTuple):
    """Where terms occur, in the order of the tokens. No run of tokens is mentioned twice."""

    found: Occurrences
    terms: list[Term]


def mentions(batch: Batch, acronyms: Acronyms, vocabulary: Vocabulary) -> Mentions:
    found, meanings = _acronyms(batch, acronyms)
    if not vocabulary:
        terms = [Term(long.identity, long.phrase, acronym) for (_, acronym), long in meanings]
        return Mentions(found.then(), terms)
    codes, scopes = np.unique(batch.languages, return_inverse=True)
    lists = Lists.of(vocabulary, codes.tolist(), acronyms)
    listed = lists.finder.find(batch, scopes)
    present, which = np.unique(listed.which, return_inverse=True)
    terms = [lists.for_acronym(*meaning) for meaning in meanings]
    found = found.then(listed._replace(which=which + len(terms)))
    return Mentions(found, terms + [lists.terms[number] for number in present.tolist()])


def _acronyms(batch: Batch, acronyms: Acronyms) -> tuple[Occurrences, list[tuple[Acronym, LongForm]]]:
    """The acronyms that join a long form, and a list of the pairs."""
    uses = Uses.of(batch)
    which, distinct = uses.distinct(batch)
    longs = list(map(acronyms.meanings.get, distinct))

    in_document = uses.document.astype(np.int64) << 32 | which
    defining = np.flatnonzero(uses.long_length)
    defining = defining[np.unique(in_document[defining], return_index=True)[1]]
    usual = np.array([long and long.identity for long in longs], object)[which[defining]]
    unusual = defining[usual != np.array(uses.identities(batch, defining), object)]
    place = np.searchsorted(in_document[unusual], in_document)
    which = np.where(np.append(in_document[unusual], -1)[place] == in_document, len(longs) + place, which)
    for language, spelling, identity, phrase in uses.definitions(batch, unusual):
        acronym, own = (language, spelling), LongForm(identity, phrase)
        distinct.append(acronym)
        longs.append(own if acronyms.accepts(acronym, own) else None)

    joins = np.array(list(map(bool, longs)), bool)
    found = Occurrences(uses.document, uses.token, np.ones_like(which), np.cumsum(joins)[which] - 1).at(joins[which])
    return found, [(acronym, long) for acronym, long in zip(distinct, longs, strict=True) if long]
