"""Full-text search in which documents that are about the query come before those that mention it."""

from typing import Any
from zlib import crc32

from kephex_es import layout
from kephex_es.engine import weight_clause
from kephex_es.errors import UsageError
from kephex_es.queries.highlights import Highlighter
from kephex_es.queries.results import Hit, Page
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import MOST_RESULTS, Json, Target

WORD_BOOST, PHRASE_BOOST = 3.0, 6.0
"""What a keyphrase of weight 1 adds to the text score: if it is one word, and else for each of its words."""
TITLE_BOOST = 0.3

_LONGEST_PHRASE = 5
_WORDS_TRIED = 16


def search(target: Target, selection: Selection, size: int, offset: int, fields: list[str]) -> Page:
    if not 0 <= offset <= MOST_RESULTS - size:
        raise UsageError(
            f"offset must be from 0 to {MOST_RESULTS - size:,}, not {offset:,}: "
            f"the engine pages through the first {MOST_RESULTS:,} results. Narrow the search to see others."
        )
    clauses = {"must": selection.must, "filter": selection.filters, "should": _rewards(target, selection)}
    wanted = [*target.layout.title_sources, layout.LANGUAGE, layout.PHRASES, layout.KEYS]
    reply = target.search(
        {
            "query": {"bool": {role: list_ for role, list_ in clauses.items() if list_}},
            "sort": ["_score", {layout.ID: "asc"}],
            "from": offset,
            "size": size,
            "track_total_hits": True,
            "_source": [*wanted, *target.layout.text_sources, *fields],
        },
        # Replicas score a little differently, so pages from several of them would repeat some hits and skip others.
        preference=f"kephex-{crc32(repr(selection).encode()):x}",
    )
    highlighters: dict[str, Highlighter] = {}
    hits = []
    for hit in reply["hits"]["hits"]:
        source = hit.get("_source", {})
        added = source.get("kephex", {})
        language = added.get("language", target.languages[0])
        if language not in highlighters:
            highlighters[language] = Highlighter(" ".join([selection.text, *selection.phrases]), language)
        title, own = target.layout.title_of(source), layout.fields_of(source) if fields else {}
        hits.append(
            Hit(
                hit["_id"],
                title,
                round(hit["_score"], 4),
                list(target.keyphrases(added).values()),
                highlighters[language].whole(title),
                highlighters[language].snippet(target.layout.text_of(source)),
                {field: value for field in fields if (value := _value_at(own, field)) is not None},
            )
        )
    for field in fields:
        if hits and not any(field in hit.fields for hit in hits):
            target.check_exists(field)
    return Page(reply["hits"]["total"]["value"], hits, offset)


def _rewards(target: Target, selection: Selection) -> list[Json]:
    """Clauses that lift a document for having a run of the query's words, or a chosen phrase, as a keyphrase."""
    words = selection.text.split()[:_WORDS_TRIED]
    runs = (words[start : start + length] for start in range(len(words)) for length in range(1, _LONGEST_PHRASE + 1))
    phrases = {" ".join(run).strip(',;:?!"“”()') for run in runs}.union(selection.phrases)
    keys = sorted({key for phrase in phrases for key in target.keys(phrase) if key} - target.blocked)
    weights_type = target.layout.weights_type
    clauses = [weight_clause(weights_type, layout.WEIGHTS, layout.escape(key), _boost(key)) for key in keys]
    if selection.text and (field := target.layout.words_of(target.layout.title_field or "")):
        clauses.append({"match": {field: {"query": selection.text, "boost": TITLE_BOOST, "lenient": True}}})
    return clauses


def _boost(key: str) -> float:
    words = len(key.split())
    return WORD_BOOST if words == 1 else PHRASE_BOOST * words


def _value_at(held: Any, dotted: str) -> Any:
    """The value at a dotted path, whose dots may also be part of a key."""
    if isinstance(held, list):
        return [value for item in held if (value := _value_at(item, dotted)) is not None] or None
    if not isinstance(held, dict):
        return None
    if dotted in held:
        return held[dotted]
    inner = (_value_at(held[key], dotted[len(key) + 1 :]) for key in held if dotted.startswith(f"{key}."))
    return next((value for value in inner if value is not None), None)
