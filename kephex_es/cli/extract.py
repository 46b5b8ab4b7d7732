"""The `extract` command."""

import sys
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from kephex_es.cli import output
from kephex_es.cli.intake import intake
from kephex_es.cli.process import give_threads_own_memory
from kephex_es.cli.reading import Reading, Sources
from kephex_es.cli.settings import Choices, Workers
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
    give_threads_own_memory()
    from kephex_es import exports
    from kephex_es.extraction import Wanted, extract_batches
    from kephex_es.pipeline.reporting import no_progress

    settings, wanted = choices.over(Settings()), Wanted(top, positions, explain)
    if destination:
        exports.check_not_an_input(destination, sources)
    progress = output.progress if destination or not sys.stdout.isatty() else no_progress
    with intake(sources, reading) as documents:
        extracted = partial(extract_batches, documents, settings, wanted, workers, notify=output.say, progress=progress)
        if destination and destination.suffix.lower() == ".csv":
            exports.save(destination, extracted(exports.csv_rows), exports.csv_header(positions, explain))
        elif destination:
            exports.save(destination, extracted(exports.json_lines))
        elif as_json:
            sys.stdout.buffer.writelines(extracted(exports.json_lines))
        else:
            for result in chain.from_iterable(extracted(list)):
                _print_table(result)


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
