"""The same abstracts in every format that can be read."""

import csv
import gzip
import html
import textwrap
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import docx
import matplotlib
import openpyxl
import orjson
import pyarrow
import pyarrow.parquet
from matplotlib.figure import Figure

from kephex_es.documents import documents_of
from kephex_es.sources import read
from timings.bench import SMALL, Bench
from timings.clock import cores, run, seconds
from timings.inputs import Record
from timings.tables import row, table

FEW = 10


def by_format(bench: Bench) -> None:
    """Each reader alone, on a small input and a large one, and under `extract`."""
    table(
        "Readers, on one core",
        *("Format", f"{FEW} documents, ms", "Documents", "Read a second", "`kephex extract` on them, s"),
    )
    with cores(1):
        bench.start_up()
        for suffix, (write, size) in FORMATS.items():
            count = max(FEW, bench.inputs.scaled(size))
            small, large = (_saved(bench, suffix, write, documents) for documents in (FEW, count))
            quick, slow = seconds(partial(_read, small), bench.rounds + 1), seconds(partial(_read, large), bench.rounds)
            row(f"`{suffix}`", 1000 * quick, count, count / slow, run(bench.extract(large)))


def _read(source: Path) -> None:
    deque(documents_of(read(source)), 0)


def _saved(bench: Bench, suffix: str, write: Callable[[Path, list[Record]], object], count: int) -> Path:
    path = bench.inputs.folder / f"format-{count}{suffix}"
    if not path.exists():
        write(path, list(islice(bench.inputs.collection("abstracts"), count)))
    return path


def _lines(records: list[Record]) -> bytes:
    return b"\n".join(map(orjson.dumps, records))


def _delimited(path: Path, records: list[Record], dialect: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]), dialect=dialect)
        writer.writeheader()
        writer.writerows(records)


def _workbook(path: Path, records: list[Record]) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for cells in (records[0], *(record.values() for record in records)):
        sheet.append(list(cells))
    workbook.save(path)


def _folder(write: Callable[[Path, str, str], object]) -> Callable[[Path, list[Record]], None]:
    """For a format whose file is one document."""

    def write_all(folder: Path, records: list[Record]) -> None:
        folder.mkdir()
        for number, record in enumerate(records):
            write(folder / f"{number}{folder.suffix}", record["title"], record["text"])

    return write_all


def _page(path: Path, title: str, text: str) -> None:
    path.write_text(f"<!doctype html><title>{html.escape(title)}</title><p>{html.escape(text)}</p>", "utf-8")


def _word(path: Path, title: str, text: str) -> None:
    document = docx.Document()
    document.add_heading(title)
    document.add_paragraph(text)
    document.save(str(path))


def _pdf(path: Path, title: str, text: str) -> None:
    figure = Figure()
    figure.text(0.05, 0.95, textwrap.fill(text, 110), size=6, va="top", parse_math=False)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(path, metadata={"Title": title})


FORMATS: dict[str, tuple[Callable[[Path, list[Record]], object], int]] = {
    ".jsonl": (lambda path, records: path.write_bytes(_lines(records)), SMALL // 4),
    ".jsonl.gz": (lambda path, records: path.write_bytes(gzip.compress(_lines(records))), SMALL // 4),
    ".json": (lambda path, records: path.write_bytes(orjson.dumps(records)), SMALL // 4),
    ".csv": (partial(_delimited, dialect="excel"), SMALL // 4),
    ".tsv": (partial(_delimited, dialect="excel-tab"), SMALL // 4),
    ".parquet": (
        lambda path, records: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path),
        SMALL // 4,
    ),
    ".xlsx": (_workbook, SMALL // 4),
    ".txt": (_folder(lambda path, title, text: path.write_text(f"{title}\n\n{text}", "utf-8")), 1_000),
    ".md": (_folder(lambda path, title, text: path.write_text(f"# {title}\n\n{text}", "utf-8")), 1_000),
    ".html": (_folder(_page), 1_000),
    ".docx": (_folder(_word), 100),
    ".pdf": (_folder(_pdf), 50),
}
