"""The documents that a text query, chosen phrases and filters leave."""

from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import normalize

from kephex_es import languages
from kephex_es.errors import UsageError
from kephex_es.queries.filters import Where, filters
from kephex_es.queries.target import Json, Target, any_of, several

LONGEST_QUERY = 1_000
"""In characters. Longer text could pass the engine's limit on clauses."""
_LONGEST_IN_EACH_FORM = 100
"""Decomposed, Korean has three times the clauses."""
_ENOUGH = "3<-25%"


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
    nests = target.layout.nests
    clauses = [_within(nest, _words(text, fields)) for nest, fields in nests.items()]
    if target.layout.has_text_apart and (words := _telling(target, text))[1:]:
        # The engine looks for all the words among the fields of one analyzer, so each must also be sought alone.
        each = [any_of([_within(nest, _words(word, fields)) for nest, fields in nests.items()]) for word in words]
        clauses = [{"dis_max": {"queries": [*clauses, {"bool": {"should": each, "minimum_should_match": _ENOUGH}}]}}]
    return any_of([*clauses, target.having(text)])


def _words(text: str, fields: list[str]) -> Json:
    """The engine takes "é" and "e" with a separate accent for different letters, so both are sought."""
    others = [normalize(form, text) for form in ("NFC", "NFD")] if len(text) <= _LONGEST_IN_EACH_FORM else []
    how = {"fields": fields, "type": "cross_fields", "minimum_should_match": _ENOUGH, "lenient": True}
    clauses = [{"multi_match": {"query": form, **how}} for form in dict.fromkeys([text, *others])]
    return {"dis_max": {"queries": clauses}} if clauses[1:] else clauses[0]


def _within(nest: str | None, clause: Json) -> Json:
    return {"nested": {"path": nest, "query": clause, "score_mode": "max"}} if nest else clause


def _telling(target: Target, text: str) -> list[str]:
    stop = languages.load(target.languages[0]).lists.get("stop", ())
    return [word for word in text.split() if word.lower() not in stop and any(map(str.isalnum, word))]
