"""Reading for the commands that have no index to keep their rejects in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from typer import Exit

from kephex_es.cli import output
from kephex_es.cli.reading import Reading
from kephex_es.documents import Document


@contextmanager
def intake(sources: list[Path], reading: Reading) -> Iterator[Iterator[Document]]:
    """The documents, with a progress bar. A record that cannot be read is reported, and makes the exit status 1."""
    from kephex_es.sources import read

    rejects = 0

    def documents() -> Iterator[Document]:
        nonlocal rejects
        with output.progress("Reading") as advance:
            for number, record in enumerate(read(sources, reading, output.say), 1):
                if isinstance(record, Document):
                    yield record
                else:
                    rejects += 1
                    output.say(f"Skipped {record.origin}: {record.reason}")
                if not number % 100:
                    advance(100)

    yield documents()
    if rejects:
        output.say(f"{rejects:,} of the records could not be read.")
        raise Exit(1)
