"""Keyphrase facets, search and related documents from one index. Nothing here changes it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response

from kephex_es.queries import Facet, Facets, Mark, Page, Reader, Relative, Stored
from kephex_es.queries.results import Interval
from kephex_es.web.overview import Overview, overview_of
from kephex_es.web.replies import Problem, Reply
from kephex_es.web.route import Route
from kephex_es.web.threads import on_a_thread
from kephex_es.web.topics import Topics, topics_of

MOST_RESULTS = 100
MOST_VALUES = 50
"""How often one parameter may be repeated."""
LONGEST_TEXT = 300_000
LARGEST_BODY = 2_000_000

router = APIRouter(
    prefix="/api",
    route_class=Route,
    responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
    generate_unique_id_function=lambda route: route.name,
)
_one_text_at_a_time = threading.Lock()


@dataclass(frozen=True, slots=True)
class Marked:
    """A document, and where its keyphrases stand. Offsets count code points."""

    document: Stored
    title_marks: list[Mark]
    text_marks: list[Mark]


@dataclass(frozen=True, slots=True)
class Analysis(Marked):
    """A text as if it were a document of the index, with the documents nearest to it."""

    related: list[Relative]


def _repeated(description: str) -> Any:
    return Query(max_length=MOST_VALUES, description=f"{description} Repeatable.")


def _reader(request: Request) -> Reader:
    """Not a dependency, since each of those adds to the time of every request."""
    return request.app.state.reader


Phrases = Annotated[Sequence[str], _repeated("Only documents with this keyphrase, in any form.")]
Where = Annotated[Sequence[str], _repeated("Only documents with FIELD=VALUE; also != >= <= > <.")]
Words = Annotated[str, Query(description="Only documents with these words. Nothing in it is syntax.")]
Size = Annotated[int, Query(ge=0, le=MOST_RESULTS, description="How many to list.")]
Distinctive = Annotated[bool, Query(description="The phrases that set the selection apart from the whole index.")]


@router.get("/index", response_model=Overview)
def index(request: Request) -> Reply:
    """The index's size and fields."""
    return Reply(overview_of(_reader(request)))


@router.get("/search", response_model=Page)
def search(
    request: Request,
    phrase: Phrases = (),
    where: Where = (),
    field: Annotated[Sequence[str], _repeated("Return this field's value with each hit.")] = (),
    q: Words = "",
    size: Size = 10,
    offset: int = 0,
) -> Reply:
    """A page of the selected documents, best first."""
    return Reply(_reader(request).search(q, phrases=phrase, where=where, size=size, offset=offset, fields=field))


@router.get("/facets", response_model=Facets)
def facets(
    request: Request,
    phrase: Phrases = (),
    where: Where = (),
    field: Annotated[Sequence[str], _repeated("Also count this field's values.")] = (),
    q: Words = "",
    size: Size = 20,
    distinctive: Distinctive = False,
    timeline: Annotated[str | None, Query(description="Also count documents over time, by this date field.")] = None,
    interval: Interval | None = None,
) -> Reply:
    """The selection's keyphrases, with counts."""
    also: dict[str, Any] = {"fields": field, "timeline": timeline, "interval": interval}
    return Reply(_reader(request).facets(q, phrases=phrase, where=where, size=size, distinctive=distinctive, **also))


@router.get("/map", response_model=Topics)
def phrase_map(
    request: Request,
    phrase: Phrases = (),
    where: Where = (),
    q: Words = "",
    size: Size = 40,
    distinctive: Distinctive = False,
) -> Reply:
    """The selection's leading keyphrases, linked where they occur together, in communities and with positions."""
    found = _reader(request).phrase_map(q, phrases=phrase, where=where, size=size, distinctive=distinctive)
    return Reply(topics_of(found))


@router.get("/suggest", response_model=list[Facet])
def suggest(request: Request, prefix: str, phrase: Phrases = (), where: Where = (), size: Size = 10) -> Reply:
    """The commonest keyphrases with a word that starts with the prefix."""
    return Reply(_reader(request).suggest(prefix, phrases=phrase, where=where, size=size))


@router.get("/document", response_model=Marked)
def document(request: Request, id: str) -> Reply:
    """One document, with its keyphrases."""
    reader = _reader(request)
    stored = reader.show(id)
    return Reply(Marked(stored, *reader.marks(stored)))


@router.get("/related", response_model=list[Relative])
def related(request: Request, id: str, phrase: Phrases = (), where: Where = (), size: Size = 10) -> Reply:
    """The documents most like this one, each with the phrases that they share."""
    return Reply(_reader(request).related(id, phrases=phrase, where=where, size=size))


@router.post("/analyse", response_model=Analysis, max_body_size=LARGEST_BODY)
async def analyse(
    request: Request,
    text: Annotated[str, Body(embed=True, max_length=LONGEST_TEXT)],
    phrase: Phrases = (),
    where: Where = (),
    size: Size = 10,
) -> Response:
    """A text's keyphrases and nearest documents. The text is not stored. The first call loads the corpus model."""
    reader = _reader(request)

    def job() -> Reply:
        with _one_text_at_a_time:
            relatives = reader.related_to_text(text, phrases=phrase, where=where, size=size)
            pasted = Stored("", "", text, reader.keyphrases(text), {})
        return Reply(Analysis(pasted, *reader.marks(pasted), relatives))

    return await on_a_thread(job)
