"""The commands that write to an index."""

import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, confirm

from kephex_es.cli import output
from kephex_es.cli.connection import IndexName, Server
from kephex_es.cli.groups import Group
from kephex_es.cli.output import AsJson
from kephex_es.cli.reading import Fields, Reading, Sources
from kephex_es.cli.settings import Choices, Workers
from kephex_es.errors import UsageError

if TYPE_CHECKING:
    from kephex_es.index import Index
    from kephex_es.indexing.results import Report


def open_index(name: IndexName, server: Server) -> "Index":
    from kephex_es.index import Index

    return Index(name, address=server, notify=output.say, progress=output.progress)


def _running(
    workers: Workers = None,
    rejects: Annotated[
        Path | None, Option(metavar="FILE", help="Append failed records to this file. By default a new temporary one.")
    ] = None,
) -> dict[str, Any]:
    return {"workers": workers, "rejects": rejects}


Opened = Annotated[Any, Group(open_index)]
Running = Annotated[dict[str, Any], Group(_running)]
Shards = Annotated[int | None, Option(metavar="N", help="The shards of a new or rebuilt index.")]


def index(
    sources: Sources,
    opened: Opened,
    reading: Reading,
    choices: Choices,
    running: Running,
    replace: Annotated[
        bool, Option("--replace", help="Build the index anew from these sources, and swap it in when it is complete.")
    ] = False,
    shards: Shards = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster of this scheduler: tcp://HOST:8786.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add documents to an index, with their keyphrases.

    Changed documents are rewritten and unchanged ones skipped, so the same command finishes a run that broke off.
    Nothing is deleted without --replace. The index remembers its method, language and vocabulary.
    """
    settings = choices.over(opened.settings())
    report = opened.add(
        sources, reading=reading, settings=settings, replace=replace, shards=shards, scheduler=scheduler, **running
    )
    summarise(report, as_json)


def enrich(opened: Opened, fields: Fields, choices: Choices, running: Running, as_json: AsJson = False) -> None:
    """Add keyphrases in place to an index that you already have.

    Only the `kephex` field is written. Run it again for new and edited documents.
    """
    summarise(opened.enrich(reading=fields, settings=choices.over(opened.settings()), **running), as_json)


def rebuild(opened: Opened, choices: Choices, running: Running, shards: Shards = None, as_json: AsJson = False) -> None:
    """Rank all the stored documents again, perhaps with other settings."""
    summarise(opened.rebuild(settings=choices.over(opened.settings()), shards=shards, **running), as_json)


def delete(
    opened: Opened,
    ids: Annotated[list[str], Argument(metavar="ID...", help="Documents of the index.")],
    as_json: AsJson = False,
) -> None:
    """Remove documents from an index and from its corpus model."""
    from kephex_es.sources import file_id

    deletion = opened.delete(ids)
    if deletion.missing:  # a file that was indexed as one document may be named by any path to it
        files = opened.delete(map(file_id, deletion.missing))
        missing = [id for id in deletion.missing if file_id(id) in files.missing]
        deletion = dataclasses.replace(deletion, deleted=deletion.deleted + files.deleted, missing=missing)
    if as_json:
        output.emit(deletion)
    else:
        output.line(f"{deletion.index}: {deletion.deleted:,} deleted.")
    if deletion.missing:
        output.say(f"The index has no document {', '.join(map(repr, deletion.missing))}.")
        raise Exit(1)


def drop(
    opened: Opened, yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False, as_json: AsJson = False
) -> None:
    """Remove an index and its corpus model, for good."""
    if not yes:
        if not _has_terminal():
            raise UsageError("There is no terminal to ask on. Add --yes to remove the index.")
        confirm(f"Remove {opened.name!r} and all its documents from {opened.connection.url}?", abort=True, err=True)
    opened.drop()
    if as_json:
        output.emit({"index": opened.name, "dropped": True})
    else:
        output.line(f"{opened.name}: dropped.")


def status(opened: Opened, as_json: AsJson = False) -> None:
    """Tell what an index holds, and whether it is worth a rebuild."""
    state = opened.status()
    if as_json:
        output.emit(state)
        return
    rows = {
        "Stored in": f"{state.generation}, format {state.format}" + ", enriched in place" * state.enriched,
        "Documents": f"{state.documents:,}",
        "Languages": _languages(state.languages),
        "Method": state.method,
        "Corpus model": f"{state.model_documents:,} documents, {state.model_words:,} words",
        "Drift": f"{state.drift:.0%} ({state.changes:,} added, changed or deleted since all were ranked)",
    }
    output.table(["Index", state.index], rows.items())
    catch_up = f"kephex {'enrich' if state.enriched else 'rebuild'} --index {state.index}"
    advice = {
        f"A run on {state.writer} is writing to it now.": state.writer,
        "The last run broke off. Run the same command again to finish it.": state.broken_off,
        f"Documents without keyphrases: {state.without_keyphrases:,}. Run: {catch_up}": state.without_keyphrases,
        f"It has changed enough to be worth ranking again: kephex rebuild --index {state.index}": state.rebuild_advised,
    }
    for sentence, applies in advice.items():
        if applies:
            output.line(sentence)


def summarise(report: "Report", as_json: bool) -> None:
    """Print what became of the records, and end with status 1 if any failed."""
    from kephex_es.languages import summary

    if as_json:
        output.emit(report)
    else:
        fates = {"unchanged": report.unchanged, "superseded": report.superseded, "failed": report.failed}
        others = "".join(f", {count:,} {fate}" for fate, count in fates.items() if count)
        output.line(f"{report.index}: {report.read:,} read, {report.indexed:,} indexed{others}.")
    for sentence in summary(report.languages):
        output.say(sentence)
    if report.failed:
        output.say(f"The failed records are in {report.rejects}, each with its origin and the reason.")
        raise Exit(1)


def _has_terminal() -> bool:
    return sys.stdin.isatty()


def _languages(counts: dict[str, int]) -> str:
    return ", ".join(f"{language} {count:,}" for language, count in counts.items())
