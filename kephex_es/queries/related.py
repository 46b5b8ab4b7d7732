"""Related documents: one search for what a document's stored profile holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import orjson

from kephex_es import layout
from kephex_es.engine import weight_clause
from kephex_es.errors import NotFoundError
from kephex_es.queries.likeness import Likeness, Story
from kephex_es.queries.results import Relative
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import MOST_RESULTS, Json, Target

MOST_RELATED = 1_000
MOST_READ = 5_000
"""The most ids in one read."""

PHRASES_EACH = 10
"""How many keyphrases of each document are searched for. More cost time and change little."""

_SEARCHES_AT_ONCE = 500
_WORDS_SHOWN = 5
_WIDENING = 6
_SMALL_BYTES = 8_000


@dataclass(frozen=True)
class Mix:
    """The kinds of evidence to use."""

    phrases: float = 20.0
    """What two documents with just the same keyphrases gain. 0 leaves keyphrases out."""
    words: bool = True
    neighbours: bool = True
    themes: bool = True


@dataclass(frozen=True)
class Question:
    likeness: Likeness
    exclude: list[str]
    is_small: bool = False
    """Whether to fetch its results whole."""


def about(target: Target, ids: list[str]) -> list[Question]:
    """A question for each of these documents.

    The engine sends a small document whole in less time than it takes to cut fields out of it. So a lone document is
    read whole, and if it is small its relatives are taken to be so too.
    """
    if len(ids) == 1:
        [source] = target.read(ids)
        return [Question(_profiled(target, ids[0], source), ids, len(orjson.dumps(source)) <= _SMALL_BYTES)]
    return [Question(likeness, [id]) for id, likeness in zip(ids, likenesses(target, ids), strict=True)]


def likenesses(target: Target, ids: list[str]) -> list[Likeness]:
    wanted = [*Likeness.sources(target), layout.WEIGHTS]
    sources = (source for part in batched(ids, MOST_READ) for source in target.read(part, wanted))
    return [_profiled(target, id, source) for id, source in zip(ids, sources, strict=True)]


def _profiled(target: Target, id: str, source: Json) -> Likeness:
    if "kephex" not in source:
        raise NotFoundError(f"The document {id!r} has no keyphrases yet. Run: kephex enrich --index {target.name}")
    return Likeness.of(target, source)


def related(
    target: Target, questions: Sequence[Question], selection: Selection, size: int, mix: Mix
) -> list[list[Relative]]:
    """A list for each question. One that copies have left short is asked again, for more."""
    answers: list[list[Relative]] = [[] for _ in questions]
    queries = {place: _query(target, question, selection, mix) for place, question in enumerate(questions)}
    waiting = [place for place, query in queries.items() if query["bool"]["should"]]
    depth, wanted = size + 1 + size // 10, Likeness.sources(target)
    while waiting:
        common = {"size": depth, "track_total_hits": False}
        at_once = max(1, min(_SEARCHES_AT_ONCE, MOST_RESULTS // depth))
        short = []
        for places in batched(waiting, at_once):
            replies = target.search_each(
                [
                    {"query": queries[place], "_source": questions[place].is_small or wanted, **common}
                    for place in places
                ]
            )
            for place, reply in zip(places, replies, strict=True):
                hits = reply["hits"]["hits"]
                answers[place] = [_explained(questions[place], story) for story in _stories(target, hits, size)]
                if len(answers[place]) < size and len(hits) == depth < MOST_RESULTS:
                    short.append(place)
        waiting, depth = short, min(depth * _WIDENING, MOST_RESULTS)
    return answers


def _query(target: Target, question: Question, selection: Selection, mix: Mix) -> Json:
    likeness, weights_type = question.likeness, target.layout.weights_type
    heaviest = sorted(likeness.weights.items(), key=lambda item: -item[1])[
        : PHRASES_EACH * max(1, len(question.exclude))
    ]
    should = [
        weight_clause(weights_type, layout.WEIGHTS, key, round(mix.phrases * weight, 4))
        for key, weight in heaviest
        if mix.phrases
    ]
    # One match for all three kinds: the engine scores a flat disjunction much faster than one with boosted groups.
    if terms := likeness.words * mix.words + likeness.neighbours * mix.neighbours + likeness.themes * mix.themes:
        should.append({"match": {layout.TERMS: " ".join(terms)}})
    clauses = {"should": should, "minimum_should_match": 1, "must_not": {"ids": {"values": question.exclude}}}
    return {"bool": clauses | ({"filter": selection.filters} if selection.filters else {})}


def _stories(target: Target, hits: list[Json], size: int) -> list[Story]:
    """The first `size` hits that are not copies of a better one."""
    stories: list[Story] = []
    for hit in hits:
        story = Story(hit["_id"], hit["_score"], Likeness.of(target, hit["_source"]))
        if original := next(filter(story.is_copy_of, stories), None):
            original.copies.append(story.id)
        elif len(stories) < size:
            stories.append(story)
    return stories


def _explained(question: Question, story: Story) -> Relative:
    asked, found = question.likeness, story.likeness
    words = asked.shared_words(found)[:_WORDS_SHOWN]
    return Relative(story.id, found.title, round(story.score, 4), asked.shared_phrases(found), words, story.copies)
