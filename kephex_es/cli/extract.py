"""The `extract` command."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from kephex_es.cli import output
from kephex_es.cli.reading import Reading, Sources
from kephex_es.cli.settings import Choices, Workers
from kephex_es.documents import Document, Reject
from kephex_es.keyphrases import DetailedKeyphrase, Extracted
from kephex_es.settings import Settings


def extract(
    sources: Sources,
    reading: Reading,
    choices: Choices,
    top: Annotated[int, Option(metavar="N", help="Keyphrases for each document.")] = 10,
    positions: Annotated[bool, Option("--positions", help="Give each occurrence's character offsets.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Give each phrase's TeKET weight, SOC-PMI score and signals.")
    ] = False,
    destination: Annotated[
        Path | None, Option("--output", "-o", dir_okay=False, help="Write JSON Lines, or CSV if the name ends in .csv.")
    ] = None,
    workers: Workers = None,
    as_json: output.AsJson = False,
) -> None:
    """Print each document's keyphrases. Needs no server and no network."""
    from kephex_es import exports
    from kephex_es.extraction import Result, Wanted, documents_of, extract_batches
    from kephex_es.sources import read

    settings, wanted, rejects = choices.over(Settings()), Wanted(top, positions, explain), 0
    if destination:
        exports.check_not_an_input(destination, sources)

    def report(reject: Reject) -> None:
        nonlocal rejects
        rejects += 1
        output.say(f"Skipped {reject.origin}: {reject.reason}")

    documents = _with_progress(documents_of(read(sources, reading, output.say), report))

    def extracted(finish: Callable[[Iterator[Extracted]], Result]) -> Iterator[Result]:
        return extract_batches(documents, settings, wanted, workers, finish, output.say)

    if destination and destination.suffix.lower() == ".csv":
        rows = extracted(exports.csv_rows)
        exports.save(destination, rows, exports.csv_header(positions, explain))
    elif destination:
        exports.save(destination, extracted(exports.json_lines))
    elif as_json:
        sys.stdout.buffer.writelines(extracted(exports.json_lines))
    else:
        for results in extracted(list):
            for result in results:
                _print_table(result)
    if rejects:
        output.say(f"{rejects:,} of the records could not be read.")
        raise Exit(1)


def _with_progress(documents: Iterable[Document]) -> Iterator[Document]:
    with output.progress("Reading") as advance:
        for number, document in enumerate(documents, 1):
            yield document
            if not number % 100:
                advance(100)


def _print_table(result: Extracted) -> None:
    from kephex_es.exports import details

    rows = [
        {"keyphrase": own.phrase, "score": own.score} | (details(own) if isinstance(own, DetailedKeyphrase) else {})
        for own in result.keyphrases
    ]
    if rows:
        output.table(list(rows[0]), [list(row.values()) for row in rows], result.id)
    else:
        output.line(f"{result.id}: no keyphrases", "bold")
    output.line()
