"""The runs of tokens that stand for something settled: a phrase in the user's lists, or an acronym's long form."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import SPREAD, look_up, table_of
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
    keys = uses.keys(batch)
    usual = acronyms.find(keys)

    in_document = keys + uses.document.astype(np.uint64) * SPREAD
    defining = np.flatnonzero(uses.long_length)
    defining = defining[np.unique(in_document[defining], return_index=True)[1]]
    unusual = defining[acronyms.identities[usual[defining]] != uses.identities(batch, defining).hashes()]
    owns = [((language, spelling), LongForm(*long)) for language, spelling, *long in uses.definitions(batch, unusual)]

    # The documents' own meanings are numbered after those of the collection, and -1 is no meaning.
    first_own = len(acronyms.settled)
    numbers = [first_own + place if acronyms.accepts(*own) else -1 for place, own in enumerate(owns)]
    redefined = look_up(*table_of(in_document[unusual]), in_document)
    meaning = usual.copy()
    meaning[redefined >= 0] = np.take(numbers, redefined[redefined >= 0])

    joins = meaning >= 0
    present, which = np.unique(meaning[joins], return_inverse=True)
    found = Occurrences(uses.document[joins], uses.token[joins], np.ones_like(which), which)
    return found, [acronyms.settled[at] if at < first_own else owns[at - first_own] for at in present.tolist()]
