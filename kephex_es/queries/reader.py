"""The read-only face of an index."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from kephex_es import layout, store
from kephex_es.engine import Connection, check_index_name
from kephex_es.errors import UsageError
from kephex_es.keyphrases import Keyphrase
from kephex_es.queries import facets as faceting
from kephex_es.queries import highlights, phrase_map, related, search, suggest
from kephex_es.queries.filters import Where
from kephex_es.queries.likeness import Likeness
from kephex_es.queries.related import MOST_RELATED, Mix, Question
from kephex_es.queries.results import (
    Facet,
    Facets,
    Field,
    Interval,
    Mark,
    Page,
    PhraseMap,
    Relative,
    Stored,
)
from kephex_es.queries.selection import select
from kephex_es.queries.target import Json, Target, Watcher, check_size, several

if TYPE_CHECKING:
    from kephex_es.queries.outside import Outsiders

_DESCRIPTION_LIFE = 5.0
"""For how many seconds the index's mapping is trusted not to have changed."""
_MIX = Mix()


class Reader:
    """Facets, search and related documents from one index. Threads may share it.

    Most methods take a selection: `query` is plain words, `phrases` are keyphrases that a document must all have, in
    any form, and `where` holds conditions on the user's own fields, such as ``["section=energy", "issued>=2021"]``.

    The phrases in `block` are left out of every result. `on_request` is shown each request before it is sent.
    """

    def __init__(
        self, name: str, connection: Connection, *, block: Iterable[str] = (), on_request: Watcher | None = None
    ) -> None:
        check_index_name(name)
        self.name = name
        self.connection = connection
        self._block = several(block)
        self._on_request = on_request
        self._described: tuple[float, Target] | None = None
        self._outsiders: Outsiders | None = None

    def reload(self) -> None:
        """Forget what is known about the index, after it has been written to."""
        self._described = self._outsiders = None

    def facets(
        self,
        query: str = "",
        *,
        phrases: Iterable[str] = (),
        where: Where = (),
        size: int = 20,
        distinctive: bool = False,
        fields: Iterable[str] = (),
        timeline: str | None = None,
        interval: Interval | None = None,
    ) -> Facets:
        """The selection's commonest keyphrases, or those that set it apart from the whole.

        The values of `fields` are counted too, and the documents over time if `timeline` names a date field.
        """
        check_size(size)
        target = self._target()
        selection = select(target, query, phrases, where)
        return faceting.facets(target, selection, size, distinctive, several(fields), timeline, interval)

    def search(
        self,
        query: str = "",
        *,
        phrases: Iterable[str] = (),
        where: Where = (),
        size: int = 10,
        offset: int = 0,
        fields: Iterable[str] = (),
        facets: int = 0,
    ) -> Page:
        """A page of the selection, best first, with the values of `fields` and that many `facets`."""
        check_size(size)
        check_size(facets)
        target = self._target()
        selection = select(target, query, phrases, where)
        page = search.search(target, selection, size, offset, several(fields))
        return replace(page, facets=faceting.facets(target, selection, facets)) if facets else page

    def suggest(self, prefix: str, *, phrases: Iterable[str] = (), where: Where = (), size: int = 10) -> list[Facet]:
        """The commonest keyphrases with a word that starts with `prefix`."""
        check_size(size)
        target = self._target()
        return suggest.suggest(target, select(target, "", phrases, where), prefix, size)

    def phrase_map(
        self,
        query: str = "",
        *,
        phrases: Iterable[str] = (),
        where: Where = (),
        size: int = 40,
        distinctive: bool = False,
    ) -> PhraseMap:
        """The selection's leading keyphrases, each linked to the few that it most often goes with."""
        check_size(size, phrase_map.MOST_PHRASES)
        target = self._target()
        return phrase_map.phrase_map(target, select(target, query, phrases, where), size, distinctive)

    def related(self, id: str, *, phrases: Iterable[str] = (), where: Where = (), size: int = 10) -> list[Relative]:
        """The documents most like this one, each with what they share. Copies of one story count as one."""
        [relatives] = self.related_each([id], phrases=phrases, where=where, size=size).values()
        return relatives

    def related_each(
        self, ids: Iterable[str], *, phrases: Iterable[str] = (), where: Where = (), size: int = 10, mix: Mix = _MIX
    ) -> dict[str, list[Relative]]:
        """`related` for each id, with the reads and the searches sent together."""
        ids, target = several(ids), self._target()
        questions = related.about(target, ids)
        return dict(zip(ids, self._answer(target, questions, phrases, where, size, mix), strict=True))

    def related_to_all(
        self, ids: Iterable[str], *, phrases: Iterable[str] = (), where: Where = (), size: int = 10
    ) -> list[Relative]:
        """One list for a reading history: more like these."""
        ids, target = several(ids), self._target()
        question = Question(Likeness.blend(related.likenesses(target, ids)), ids)
        return self._answer(target, [question], phrases, where, size)[0]

    def related_to_text(
        self, text: str, *, title: str = "", phrases: Iterable[str] = (), where: Where = (), size: int = 10
    ) -> list[Relative]:
        """The documents most like a text that need not be in the index. The first call loads the corpus model."""
        if not (title + text).strip():
            raise UsageError("There is no text to find related documents for.")
        target = self._target()
        question = Question(Likeness.of(target, self._as_if_stored(target, title, text)), [])
        return self._answer(target, [question], phrases, where, size)[0]

    def keyphrases(self, text: str, *, title: str = "") -> list[Keyphrase]:
        """The keyphrases that a text would have in this index."""
        target = self._target()
        source = self._as_if_stored(target, title, text)
        added = source["kephex"]
        forms = store.stored_forms(self.connection, self.name, added["keys"])
        added["phrases"] = list(map(forms.get, added["keys"], added["phrases"], strict=True))
        return _keyphrases(target, source)

    def show(self, id: str) -> Stored:
        """One document, with its keyphrases."""
        target = self._target()
        [source] = target.read([str(id)])
        added = source.get("kephex", {})
        prose = (added.get("title_field"), *added.get("text_fields", ()))
        fields = {name: value for name, value in layout.fields_of(source).items() if name not in prose}
        shown = target.keyphrases(added)
        acronyms = {own["short"]: shown[own["key"]] for own in added.get("acronyms", ()) if own["key"] in shown}
        title, text = target.layout.title_of(source), target.layout.text_of(source)
        return Stored(str(id), title, text, _keyphrases(target, source), fields, acronyms)

    def marks(self, document: Stored) -> tuple[list[Mark], list[Mark]]:
        """Where a document's keyphrases stand in its title, and in its text."""
        target = self._target()
        phrases = {key: found.phrase for found in document.keyphrases for key in target.keys(found.phrase)}
        phrases = document.acronyms | phrases
        return (
            highlights.marks(document.title, phrases, target.languages),
            highlights.marks(document.text, phrases, target.languages),
        )

    def fields(self) -> list[Field]:
        """The user's fields that can be filtered on and counted, once for each kind of value that they hold."""
        described = self._target().layout
        countable = sorted(filter(described.can_count, described.columns))
        return [Field(name, kind) for name in countable for kind in described.columns[name]]

    def _target(self) -> Target:
        described, now = self._described, time.monotonic()
        if described is None or now - described[0] > _DESCRIPTION_LIFE:
            described = self._described = now, Target(self.name, self.connection, self._block, self._on_request)
        return described[1]

    def _answer(
        self,
        target: Target,
        questions: list[Question],
        phrases: Iterable[str],
        where: Where,
        size: int,
        mix: Mix = _MIX,
    ) -> list[list[Relative]]:
        check_size(size, MOST_RELATED)
        return related.related(target, questions, select(target, "", phrases, where), size, mix)

    def _as_if_stored(self, target: Target, title: str, text: str) -> Json:
        from kephex_es.queries.outside import Outsiders

        outsiders = self._outsiders
        if outsiders is None or outsiders.layout != target.layout:
            outsiders = self._outsiders = Outsiders(self.connection, target.layout)
        return outsiders.as_if_stored(title, text)


def _keyphrases(target: Target, source: Json) -> list[Keyphrase]:
    added = source.get("kephex", {})
    scores = dict(zip(added.get("keys", ()), added.get("scores", ()), strict=True))
    return [Keyphrase(phrase, scores[key]) for key, phrase in target.keyphrases(added).items()]
