"""The documents that a text query, chosen phrases and filters leave."""

from collections.abc import Iterable
from dataclasses import dataclass

from kephex_es.errors import UsageError
from kephex_es.queries.filters import Where, filters
from kephex_es.queries.target import Json, Target, any_of, several

LONGEST_QUERY = 1_000
"""In characters. Longer text could pass the engine's limit on clauses."""


@dataclass(frozen=True)
class Selection:
    text: str
    phrases: list[str]
    must: list[Json]
    """The clause for `text`, which also scores."""
    filters: list[Json]

    @property
    def is_everything(self) -> bool:
        return not (self.must or self.filters)

    def query(self, *more: Json) -> Json:
        """The selection, narrowed by `more` clauses, with nothing scored."""
        clauses = [*self.must, *self.filters, *more]
        return {"bool": {"filter": clauses}} if clauses else {"match_all": {}}


def select(target: Target, text: str, phrases: Iterable[str], where: Where) -> Selection:
    text, phrases = checked(text), several(phrases)
    chosen = [target.having(phrase) for phrase in phrases]
    return Selection(text, phrases, [_matching(target, text)] if text else [], [*chosen, *filters(target, where)])


def checked(text: str) -> str:
    if len(text) > LONGEST_QUERY:
        raise UsageError(
            f"The query has {len(text):,} characters, and the limit is {LONGEST_QUERY:,}. "
            "To find documents like a long text, use: kephex related --text"
        )
    return text.strip()


def _matching(target: Target, text: str) -> Json:
    """The text has the words (all of up to three, else three in four), or they are a keyphrase. Nothing is syntax."""
    clauses: list[Json] = []
    for nest, fields in target.layout.nests.items():
        words = {"query": text, "fields": fields, "type": "cross_fields", "minimum_should_match": "3<-25%"}
        clause = {"multi_match": words | {"lenient": True}}
        clauses.append({"nested": {"path": nest, "query": clause, "score_mode": "max"}} if nest else clause)
    return any_of([*clauses, target.having(text)])
