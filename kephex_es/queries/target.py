"""The index that a query is put to."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kephex_es import languages
from kephex_es.engine import Connection, RefusedError, path
from kephex_es.errors import NotFoundError, UsageError
from kephex_es.layout import ACRONYM, ACRONYMS, KEYS, OVERFLOW, Layout
from kephex_es.metadata import Kind, overflow_term

Json = dict[str, Any]
Watcher = Callable[[str, str, Json | list[Json] | None], None]
"""Is shown the method, path and body of each request before it is sent."""

MOST_RESULTS = 10_000
"""The deepest that either engine pages by default."""


class Target:
    """An index as it was described at one moment, with the vocabulary that applies to it."""

    def __init__(self, name: str, connection: Connection, block: Sequence[str], watcher: Watcher | None) -> None:
        self.name = name
        self.connection = connection
        self.layout = Layout.read(connection, name)
        self.languages = self.layout.languages or ["en"]
        self._watcher = watcher
        vocabulary = self.layout.settings.vocabulary
        self._synonyms: dict[str, set[str]] = {}
        for group in vocabulary.synonyms:
            members = {key for phrase in group for key in languages.identities(phrase, self.languages)}
            for key in members:
                self._synonyms.setdefault(key, set()).update(members)
        self.blocked = {key for phrase in (*vocabulary.block, *block) for key in self.keys(phrase)}
        """The identities of the phrases that no result may show."""
        self.blocked |= self._long_forms({short for phrase in block for short in self._as_acronym(phrase)})

    def keys(self, phrase: str) -> list[str]:
        """The identities that `phrase`, in any form or as a synonym, may be stored under."""
        own = languages.identities(phrase, self.languages)
        return sorted(own.union(*(self._synonyms.get(key, ()) for key in own)))

    def having(self, phrase: str) -> Json:
        """The clause for the documents that have `phrase` as a keyphrase, or as the acronym of one."""
        shorts = self._as_acronym(phrase)
        return any_of([{"terms": {KEYS: self.keys(phrase)}}, *([{"terms": {ACRONYM: shorts}}] if shorts else [])])

    def _as_acronym(self, phrase: str) -> list[str]:
        keys = self.keys(phrase)
        if len(phrase.split()) != 1 or any(key in self._synonyms for key in keys):
            return []
        return sorted({phrase.strip().removesuffix("s"), *keys})

    def _long_forms(self, shorts: set[str]) -> set[str]:
        """The identities that these acronyms are joined to. Each round asks for those not yet seen."""
        found: set[str] = set()
        while shorts:
            query = {"terms": {ACRONYM: sorted(shorts)[:MOST_RESULTS]}}
            hits = self.search({"query": query, "_source": [ACRONYMS], "size": 100})["hits"]["hits"]
            joined = [own for hit in hits for own in hit["_source"]["kephex"]["acronyms"] if own["short"] in shorts]
            found.update(own["key"] for own in joined)
            shorts = shorts.difference([own["short"] for own in joined] or query["terms"][ACRONYM])
        return found

    def allows(self, phrase: str) -> bool:
        return not self.blocked or self.blocked.isdisjoint(self.keys(phrase))

    def keyphrases(self, added: Json) -> dict[str, str]:
        """From the `kephex` part of a stored document: each identity that is not blocked, with its readable form."""
        pairs = zip(added.get("keys", ()), added.get("phrases", ()), strict=True)
        return {key: phrase for key, phrase in pairs if key not in self.blocked} if self.blocked else dict(pairs)

    def columns(self, field: str) -> dict[Kind, str]:
        """Where the values of one of the user's fields are held, by kind."""
        known = self.layout.columns
        if field in known:
            return known[field]
        if self.has_overflowed(field):
            raise UsageError(f"The index has too many fields to count or compare {field!r}. It takes only = and !=.")
        if close := difflib.get_close_matches(field.lower(), known, 1):
            advice = f"Did you mean {close[0]!r}?"
        else:
            advice = f"Its fields are: {', '.join(sorted(known)[:30])}." if known else "It has only titles and text."
        raise NotFoundError(f"The index {self.name!r} has no field {field!r} to filter or count. {advice}")

    def bare_years(self, field: str) -> str | None:
        """Among dates, 2021 is a year, but it is held as a number. This is where, if the field has any."""
        return None if self.layout.enriched else self.columns(field).get("number")

    def counted(self, field: str) -> dict[Kind, str]:
        """The `columns` of a field whose values are to be counted."""
        columns = self.columns(field)
        if not self.layout.can_count(field):
            raise UsageError(f"The field {field!r} is mapped without doc values, so the engine cannot count it.")
        return columns

    def check_exists(self, field: str) -> None:
        if field not in (*self.layout.text_fields, *self.layout.text_sources) and not self.has_overflowed(field):
            self.columns(field)

    def has_overflowed(self, field: str) -> bool:
        """Whether the index has values of `field`, but no column for them."""
        if not self.layout.overflows or field in self.layout.columns:
            return False
        query = {"prefix": {OVERFLOW: overflow_term(field, "")}}
        return bool(self.search({"query": query, "size": 1, "_source": False})["hits"]["hits"])

    def search(self, body: Json, preference: str | None = None) -> Json:
        """Searches with the same `preference` go to the same replicas."""
        return self._send("_search", body, preference)

    def search_each(self, bodies: Sequence[Json]) -> list[Json]:
        """The replies to several searches, in one round trip."""
        if len(bodies) <= 1:
            return [self.search(body) for body in bodies]
        return self._send("_msearch", [line for body in bodies for line in ({}, body)])["responses"]

    def read(self, ids: Sequence[str], source: list[str] | bool = True) -> list[Json]:
        """The stored form of each of these documents, in order."""
        if "" in ids:
            raise UsageError("A document id cannot be empty.")
        if self.layout.enriched:  # the user's index may route its documents, which only a search is blind to
            hits = self.search({"query": {"ids": {"values": ids}}, "size": len(ids), "_source": source})["hits"]["hits"]
        elif len(ids) == 1 and source is True:
            hits = self._get(ids[0])
        else:
            hits = self._send("_mget", {"docs": [{"_id": id, "_source": source} for id in ids]})["docs"]
        found = {hit["_id"]: hit.get("_source", {}) for hit in hits if hit.get("found", True)}
        if missing := [id for id in ids if id not in found]:
            more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
            raise NotFoundError(
                f"The index {self.name!r} has no document {', '.join(map(repr, missing[:5]))}{more}. "
                f"Find ids with: kephex search WORDS --index {self.name}"
            )
        return [found[id] for id in ids]

    def _get(self, id: str) -> list[Json]:
        target = path(self.name, "_doc", id)
        if self._watcher:
            self._watcher("GET", target, None)
        try:
            return [self.connection.request("GET", target)]
        except NotFoundError:
            Layout.read(self.connection, self.name)  # says so if it is the index that has gone
            return []

    def _send(self, endpoint: str, body: Json | list[Json], preference: str | None = None) -> Json:
        target = path(self.name, endpoint)
        if self._watcher:
            self._watcher("POST", target, body)
        try:
            return self.connection.request("POST", target, body, {"preference": preference})
        except RefusedError as error:
            if "maxClauseCount" not in error.reason:
                raise
            raise UsageError(
                "The query has more parts than the engine takes. Use fewer words, phrases or conditions. "
                "To find documents like a long text, use: kephex related --text"
            ) from None


def check_size(size: int, most: int = MOST_RESULTS) -> None:
    if not 0 <= size <= most:
        raise UsageError(f"size must be from 0 to {most:,}, not {size:,}.")


def any_of(clauses: list[Json]) -> Json:
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses, "minimum_should_match": 1}}


def several(values: str | int | Iterable[str | int]) -> list[str]:
    """Each of `values` once. A lone string is one value, not its letters."""
    return [str(values)] if isinstance(values, str | int) else list(dict.fromkeys(map(str, values)))
