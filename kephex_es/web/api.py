"""Keyphrase facets, search and related documents from one index. Nothing here changes it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request

from kephex_es.queries import Facet, Facets, Mark, Page, Reader, Relative, Stored
from kephex_es.queries.results import Interval
from kephex_es.web.overview import Overview, overview_of
from kephex_es.web.replies import Problem, Reply
from kephex_es.web.topics import Topics, topics_of

MOST_RESULTS = 100
MOST_VALUES = 50
"""How often one parameter may be repeated."""
LONGEST_TEXT = 300_000

router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}})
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


async def _reader(request: Request) -> Reader:
    return request.app.state.reader


async def _selection(
    phrase: Annotated[Sequence[str], _repeated("Only documents with this keyphrase, in any form.")] = (),
    where: Annotated[Sequence[str], _repeated("Only documents with FIELD=VALUE; also != >= <= > <.")] = (),
) -> dict[str, Any]:
    return {"phrases": phrase, "where": where}


Index = Annotated[Reader, Depends(_reader)]
Selection = Annotated[dict[str, Any], Depends(_selection)]
Words = Annotated[str, Query(description="Only documents with these words. Nothing in it is syntax.")]
Size = Annotated[int, Query(ge=0, le=MOST_RESULTS, description="How many to list.")]
Distinctive = Annotated[bool, Query(description="The phrases that set the selection apart from the whole index.")]


@router.get("/index", response_model=Overview)
def index(reader: Index) -> Reply:
    """The index's size and fields."""
    return Reply(overview_of(reader))


@router.get("/search", response_model=Page)
def search(
    reader: Index,
    selection: Selection,
    field: Annotated[Sequence[str], _repeated("Return this field's value with each hit.")] = (),
    q: Words = "",
    size: Size = 10,
    offset: int = 0,
) -> Reply:
    """A page of the selected documents, best first."""
    return Reply(reader.search(q, **selection, size=size, offset=offset, fields=field))


@router.get("/facets", response_model=Facets)
def facets(
    reader: Index,
    selection: Selection,
    field: Annotated[Sequence[str], _repeated("Also count this field's values.")] = (),
    q: Words = "",
    size: Size = 20,
    distinctive: Distinctive = False,
    timeline: Annotated[str | None, Query(description="Also count documents over time, by this date field.")] = None,
    interval: Interval | None = None,
) -> Reply:
    """The selection's keyphrases, with counts."""
    also: dict[str, Any] = {"fields": field, "timeline": timeline, "interval": interval}
    return Reply(reader.facets(q, **selection, size=size, distinctive=distinctive, **also))


@router.get("/map", response_model=Topics)
def phrase_map(
    reader: Index, selection: Selection, q: Words = "", size: Size = 40, distinctive: Distinctive = False
) -> Reply:
    """The selection's leading keyphrases, linked where they occur together, in communities and with positions."""
    return Reply(topics_of(reader.phrase_map(q, **selection, size=size, distinctive=distinctive)))


@router.get("/suggest", response_model=list[Facet])
def suggest(reader: Index, selection: Selection, prefix: str, size: Size = 10) -> Reply:
    """The commonest keyphrases with a word that starts with the prefix."""
    return Reply(reader.suggest(prefix, **selection, size=size))


@router.get("/document", response_model=Marked)
def document(reader: Index, id: str) -> Reply:
    """One document, with its keyphrases."""
    stored = reader.show(id)
    return Reply(Marked(stored, *reader.marks(stored)))


@router.get("/related", response_model=list[Relative])
def related(reader: Index, selection: Selection, id: str, size: Size = 10) -> Reply:
    """The documents most like this one, each with the phrases that they share."""
    return Reply(reader.related(id, **selection, size=size))


@router.post("/analyse", response_model=Analysis)
def analyse(
    reader: Index,
    selection: Selection,
    text: Annotated[str, Body(embed=True, max_length=LONGEST_TEXT)],
    size: Size = 10,
) -> Reply:
    """A text's keyphrases and nearest documents. The text is not stored. The first call loads the corpus model."""
    with _one_text_at_a_time:
        relatives = reader.related_to_text(text, **selection, size=size)
        pasted = Stored("", "", text, reader.keyphrases(text), {})
    return Reply(Analysis(pasted, *reader.marks(pasted), relatives))
