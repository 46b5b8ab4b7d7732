"""The commands that read an index."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import orjson
from typer import Argument, Option

from kephex_es.cli import output, views
from kephex_es.cli.connection import IndexName, Server
from kephex_es.cli.groups import Group
from kephex_es.cli.output import AsJson
from kephex_es.errors import NotFoundError, UsageError
from kephex_es.phrase_files import read_phrases

if TYPE_CHECKING:
    from kephex_es.queries import Reader


def _reader(
    index: IndexName,
    server: Server,
    block: Annotated[
        Path | None, Option(metavar="FILE", help="Phrases to leave out of the results, one a line.")
    ] = None,
    show_query: Annotated[
        bool, Option("--show-query", help="Also print each request, on standard error, as Kibana's console takes it.")
    ] = False,
) -> "Reader":
    from kephex_es.engine import connect
    from kephex_es.queries import Reader

    blocked = read_phrases(block) if block else ()
    connection = connect(server, notify=output.say)
    return Reader(index, connection, block=blocked, on_request=_print_request if show_query else None)


def _selection(
    phrase: Annotated[
        list[str] | None,
        Option("--phrase", "-p", metavar="TEXT", help="Only documents with this keyphrase. Repeatable."),
    ] = None,
    where: Annotated[
        list[str] | None,
        Option("--where", "-w", metavar="FIELD=VALUE", help="Only documents like this; also != >= <= > <. Repeatable."),
    ] = None,
) -> dict[str, list[str]]:
    return {"phrases": phrase or [], "where": where or []}


Opened = Annotated[Any, Group(_reader)]
Selected = Annotated[dict[str, Any], Group(_selection, "Selection")]
Size = Annotated[int, Option("--size", "-n", metavar="N", help="How many to list.")]


def facets(
    reader: Opened,
    selected: Selected,
    query: Annotated[str, Argument(help="Count only the documents with these words.", show_default=False)] = "",
    size: Size = 20,
    distinctive: Annotated[
        bool, Option("--distinctive", help="List what sets the selection apart from the whole index.")
    ] = False,
    field: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also count the values of this field. Repeatable.")
    ] = None,
    timeline: Annotated[str | None, Option(metavar="FIELD", help="Also count over time, by this date field.")] = None,
    interval: Annotated[
        Literal["day", "week", "month", "quarter", "year"] | None,
        Option(help="The timeline's period. By default it follows the span of the dates."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List keyphrases, with how many documents have each."""
    found = reader.facets(
        query, **selected, size=size, distinctive=distinctive, fields=field or (), timeline=timeline, interval=interval
    )
    (output.emit if as_json else views.facets)(found)


def related(
    reader: Opened,
    selected: Selected,
    ids: Annotated[list[str] | None, Argument(metavar="ID", help="Documents of the index.")] = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT", help="Ask about this text instead.")] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Ask about each document in this file instead.")
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The file's encoding, if it is not UTF-8.")] = None,
    together: Annotated[bool, Option("--together", help="One list for all the ids: more like these.")] = False,
    size: Size = 10,
    as_json: AsJson = False,
) -> None:
    """List related documents, with the keyphrases that they share."""
    if [bool(ids), text is not None, file is not None].count(True) != 1:
        raise UsageError("Give one of these: document ids, --text or --file.")
    if together and not ids:
        raise UsageError("--together takes document ids.")
    options = selected | {"size": size}

    def report(about: dict[str, Any], heading: str, relatives: list[Any]) -> None:
        if as_json:
            output.emit(about | {"related": relatives})
        else:
            views.related(heading, relatives)

    if text is not None:
        report({"id": None}, "the text", reader.related_to_text(text, **options))
    elif file is not None:
        from kephex_es.documents import documents_of
        from kephex_es.sources import ReadOptions, read

        for document in documents_of(read(file, ReadOptions(encoding=encoding), output.say)):
            relatives = reader.related_to_text(document.text, title=document.title, **options)
            report({"id": document.id}, document.title or document.origin, relatives)
    elif ids and together:
        report({"id": None, "ids": ids}, ", ".join(ids), _by_id(lambda ids: reader.related_to_all(ids, **options), ids))
    elif ids:
        stored, lists = _by_id(lambda ids: (ids, reader.related_each(ids, **options)), ids)
        for id in stored:
            report({"id": id}, id, lists[id])


def search(
    reader: Opened,
    selected: Selected,
    query: Annotated[str, Argument(help="Plain words; nothing in them is syntax.", show_default=False)] = "",
    size: Size = 10,
    offset: Annotated[int, Option(metavar="N", help="Skip this many results.")] = 0,
    facets: Annotated[int, Option(metavar="N", help="Also list this many keyphrases of all that was found.")] = 0,
    field: Annotated[list[str] | None, Option(metavar="NAME", help="Also show this field. Repeatable.")] = None,
    as_json: AsJson = False,
) -> None:
    """Search the text, with documents that are about the words first."""
    page = reader.search(query, **selected, size=size, offset=offset, fields=field or (), facets=facets)
    (output.emit if as_json else views.page)(page)


def suggest(
    reader: Opened,
    selected: Selected,
    prefix: Annotated[str, Argument(help="The start of any word of a keyphrase.")],
    size: Size = 10,
    as_json: AsJson = False,
) -> None:
    """Complete a keyphrase."""
    found = reader.suggest(prefix, **selected, size=size)
    if as_json:
        output.emit({"prefix": prefix, "suggestions": found})
    else:
        views.suggestions(prefix, found)


def show(
    reader: Opened, id: Annotated[str, Argument(help="A document of the index.")], as_json: AsJson = False
) -> None:
    """Show one document, with its keyphrases."""
    (output.emit if as_json else views.document)(_by_id(lambda ids: reader.show(*ids), [id]))


def _by_id[Result](ask: Callable[[list[str]], Result], ids: list[str]) -> Result:
    """Ask about `ids`. A file that was indexed as one document may be named by any path to it."""
    try:
        return ask(ids)
    except NotFoundError:
        from kephex_es.sources import file_id

        files = [file_id(Path(id)) if os.path.isfile(id) else id for id in ids]  # noqa: PTH113 (an id may be no path)
        if files == ids:
            raise
        return ask(files)


def _print_request(method: str, path: str, body: Any) -> None:
    if isinstance(body, list | None):
        lines = [orjson.dumps(line) for line in body or ()]
    else:
        lines = [orjson.dumps(body, option=orjson.OPT_INDENT_2)]
    output.say("\n".join([f"{method} {path}", *(line.decode() for line in lines), ""]))
