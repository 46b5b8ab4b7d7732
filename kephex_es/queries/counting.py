"""Counting the keyphrases of a selection."""

import math
from dataclasses import dataclass

from kephex_es.errors import UsageError
from kephex_es.layout import PHRASES
from kephex_es.queries.results import Facet
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import Json, Target

_CONTENDERS = 300
"""How many frequent phrases, beyond those asked for, are tried for being distinctive."""


@dataclass(frozen=True)
class Counted:
    facets: list[Facet]
    total: int
    error_bound: int
    aggregations: Json


def terms(field: str, size: int, **options: object) -> Json:
    """A count of values for which each shard reports far more than by default, so that errors are rare."""
    return {"terms": {"field": field, "size": max(size, 1), "shard_size": 4 * size + 200, **options}}


def among(phrases: list[str]) -> Json:
    """A count of these phrases only, which is exact on any number of shards."""
    return terms(PHRASES, len(phrases), include=phrases)


def count(target: Target, query: Json, aggregations: Json) -> tuple[int, Json]:
    """How many documents match, and the results of `aggregations` over them."""
    reply = target.search({"size": 0, "track_total_hits": True, "query": query, "aggs": aggregations})
    return reply["hits"]["total"]["value"], reply["aggregations"]


def frequent(target: Target, query: Json, size: int, also: Json, **options: object) -> Counted:
    """The `size` commonest phrases that are not blocked, with the aggregations in `also` from the same request."""
    asked = size + min(len(target.blocked), size)
    while True:
        total, results = count(target, query, {"phrases": terms(PHRASES, asked, **options), **also})
        buckets = results["phrases"]["buckets"]
        facets = [Facet(bucket["key"], bucket["doc_count"]) for bucket in buckets if target.allows(bucket["key"])]
        if len(facets) >= size or len(buckets) < asked:
            return Counted(facets[:size], total, results["phrases"]["doc_count_error_upper_bound"], results)
        asked *= 3


def distinctive(target: Target, selection: Selection, size: int, also: Json) -> Counted:
    """The phrases that add most to the divergence of the selection from the whole index.

    The engine's `significant_terms` is not used, because its background counts include overwritten documents.
    """
    if selection.is_everything:
        raise UsageError("Distinctive phrases set a selection apart from the whole. Add a query, a phrase or a filter.")
    found = frequent(target, selection.query(), size + _CONTENDERS, also)
    chosen = {key for phrase in (selection.text, *selection.phrases) for key in target.keys(phrase)}
    counts = {facet.phrase: facet.count for facet in found.facets if chosen.isdisjoint(target.keys(facet.phrase))}
    counts = {phrase: here for phrase, here in counts.items() if here > 1} or counts  # once is chance
    if not counts:
        return Counted([], found.total, found.error_bound, found.aggregations)
    everything, results = count(target, {"match_all": {}}, {"phrases": among(sorted(counts))})
    scored = []
    for bucket in results["phrases"]["buckets"]:
        facet = Facet(bucket["key"], counts[bucket["key"]], bucket["doc_count"])
        lift = (facet.count * everything) / (found.total * bucket["doc_count"])
        if lift > 1:
            scored.append((-facet.count * (math.log(lift) - 1 + 1 / lift), facet.phrase, facet))
    return Counted([facet for *_, facet in sorted(scored)[:size]], found.total, found.error_bound, found.aggregations)


def leading(target: Target, selection: Selection, size: int, sets_apart: bool, also: Json) -> Counted:
    return distinctive(target, selection, size, also) if sets_apart else frequent(target, selection.query(), size, also)
