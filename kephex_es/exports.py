"""Extracted keyphrases as JSON Lines and CSV files."""

import csv
import io
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from kephex_es.errors import UsageError
from kephex_es.keyphrases import DetailedKeyphrase, Extracted

_MAIN_SIGNALS = 3
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def json_lines(results: Iterator[Extracted]) -> bytes:
    lines = io.BytesIO()  # each that orjson returns has kilobytes to spare, so none is kept
    lines.writelines(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE) for result in results)
    return lines.getvalue()


def csv_header(positions: bool, explain: bool) -> bytes:
    """With a byte order mark, without which spreadsheets misread UTF-8."""
    names = ["id", "rank", "phrase", "score", *["positions"] * positions, *["teket", "soc_pmi", "signals"] * explain]
    return "\ufeff".encode() + _csv([names])


def csv_rows(results: Iterator[Extracted]) -> bytes:
    """A row for each keyphrase, and one with only the id for a document that has none."""
    rows: list[list[Any]] = []
    for result in results:
        for rank, own in enumerate(result.keyphrases, 1):
            more = details(own).values() if isinstance(own, DetailedKeyphrase) else ()
            rows.append([_as_text(result.id), rank, _as_text(own.phrase), own.score, *more])
        if not result.keyphrases:
            rows.append([_as_text(result.id)])
    return _csv(rows)


def details(keyphrase: DetailedKeyphrase) -> dict[str, Any]:
    """Its positions and reasons, as cells of a table."""
    cells: dict[str, Any] = {}
    if keyphrase.positions is not None:
        cells["positions"] = " ".join(f"{own.field}:{own.start}-{own.end}" for own in keyphrase.positions)
    if reasons := keyphrase.reasons:
        signals = [f"{kind} {effect:+.1f}" for kind, effect in reasons.signals.items()][:_MAIN_SIGNALS]
        cells |= {"teket": int(reasons.teket), "soc-pmi": reasons.soc_pmi, "signals": ", ".join(signals)}
    return cells


def check_not_an_input(path: Path, inputs: Iterable[Path]) -> None:
    if path.is_file() and any(other.exists() and other.samefile(path) for other in inputs):
        raise UsageError(f"{path} is also an input. Choose another name for --output.")


def save(path: Path, parts: Iterable[bytes], header: bytes = b"") -> None:
    """Write a file that takes the place of an earlier one only when it is complete, and is as private."""
    is_device = path.exists() and not path.is_file()
    path = path if is_device else path.resolve()
    partial = path if is_device else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            if path.is_file():
                shutil.copymode(path, partial)
            file.write(header)
            file.writelines(parts)
        if not is_device:
            partial.replace(path)
    finally:
        if not is_device:
            partial.unlink(missing_ok=True)


def _as_text(cell: str) -> str:
    """Spreadsheets take a leading apostrophe to mean that a cell is no formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
