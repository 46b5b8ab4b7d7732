"""Finding every occurrence of the chosen phrases in the original text."""

import numpy as np

from kephex_es.keyphrases import Position
from kephex_es.ranking.finder import Finder, Occurrences
from kephex_es.ranking.ranker import Ranked


def positions(ranked: Ranked) -> list[list[Position]]:
    """For each of the phrases, where it occurs: in any form, as a synonym, or as its acronym."""
    tokens = ranked.batch.tokens
    found = occurrences(ranked)
    fields = np.where(found.first < tokens.bounds[found.document, 1], "title", "text").tolist()
    starts, ends = tokens.start[found.first].tolist(), tokens.end[found.first + found.length - 1].tolist()
    lists: list[list[Position]] = [[] for _ in ranked.phrases]
    for entry, position in zip(found.which.tolist(), map(Position, fields, starts, ends, strict=True), strict=True):
        lists[entry].append(position)
    return lists


def occurrences(ranked: Ranked) -> Occurrences:
    """Those of each entry in turn, less any that lies inside another of the same entry."""
    documents = np.arange(len(ranked.batch))
    wanted = list(zip(np.repeat(documents, np.diff(ranked.offsets)).tolist(), ranked.identities, strict=True))
    plain = Finder(wanted).find(ranked.batch, documents)

    mentioned, terms = ranked.mentions
    numbers = {label: entry for entry, label in enumerate(wanted)} if terms else {}
    labels = zip(mentioned.document.tolist(), (terms[term].identity for term in mentioned.which.tolist()), strict=True)
    mentioned = mentioned._replace(which=np.array([numbers.get(label, -1) for label in labels], np.int32))
    found = mentioned.then(plain)  # "MAP" that stands for a long form is no occurrence of "map"

    order = np.lexsort((-found.length, found.first, found.which))
    found = found.at(order[found.which[order] >= 0])
    reach = found.which.astype(np.int64) << 32 | found.first + found.length
    return found.at(reach > np.append(-1, np.maximum.accumulate(reach)[:-1]))
