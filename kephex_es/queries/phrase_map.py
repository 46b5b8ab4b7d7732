"""Which of a selection's leading keyphrases occur together."""

import math

from kephex_es.layout import PHRASES
from kephex_es.queries import counting
from kephex_es.queries.results import Link, PhraseMap
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import Target

MOST_PHRASES = 200
"""The pairs of that many stay under the engine's limit on buckets."""

_LINKS_EACH = 4


def phrase_map(target: Target, selection: Selection, size: int, distinctive: bool) -> PhraseMap:
    found = counting.leading(target, selection, size, distinctive, {})
    names = [facet.phrase for facet in found.facets]
    if len(names) < 2:
        return PhraseMap(found.total, found.facets, [])
    pairs = counting.among(names) | {"aggs": {"partners": counting.among(names)}}
    _, results = counting.count(target, selection.query({"terms": {PHRASES: names}}), {"pairs": pairs})
    counts = {bucket["key"]: bucket["doc_count"] for bucket in results["pairs"]["buckets"]}
    links: set[Link] = set()
    for bucket in results["pairs"]["buckets"]:
        phrase = bucket["key"]
        own = [
            _link(*sorted((phrase, partner["key"])), both=partner["doc_count"], counts=counts)
            for partner in bucket["partners"]["buckets"]
            if partner["key"] != phrase
        ]
        links.update(sorted(own, key=_strongest_first)[:_LINKS_EACH])
    return PhraseMap(found.total, found.facets, sorted(links, key=_strongest_first))


def _link(source: str, target: str, *, both: int, counts: dict[str, int]) -> Link:
    return Link(source, target, both, round(both / math.sqrt(counts[source] * counts[target]), 4))


def _strongest_first(link: Link) -> tuple[float, str, str]:
    return -link.strength, link.source, link.target
