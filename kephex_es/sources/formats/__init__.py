"""One module a format, and the choice among them.

A format of many records has ``rows(source)``. One whose file is a single document has ``fields(source)``.
"""

import importlib
import re
from dataclasses import dataclass
from pathlib import PurePath
from types import ModuleType

from kephex_es.errors import UsageError
from kephex_es.sources.formats import csv
from kephex_es.sources.formats.jsonl import after_gap
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.streams import PACKED_SUFFIXES, Input


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    suffixes: str
    is_one_document: bool = False

    def reader(self) -> ModuleType:
        return importlib.import_module(f"{__name__}.{self.module}")


FORMATS = (
    JSONL := Format("jsonl", "jsonl", ".jsonl .ndjson .jsonlines .jl"),
    JSON := Format("json", "json", ".json"),
    CSV := Format("csv", "csv", ".csv"),
    Format("tsv", "csv", ".tsv .tab"),
    XLSX := Format("xlsx", "xlsx", ".xlsx .xlsm .xlsb .xls .ods"),
    PARQUET := Format("parquet", "parquet", ".parquet .pq"),
    TEXT := Format("text", "text", ".txt .text .rst", is_one_document=True),
    Format("markdown", "markdown", ".md .markdown .mdx", is_one_document=True),
    HTML := Format("html", "html", ".html .htm .xhtml", is_one_document=True),
    PDF := Format("pdf", "pdf", ".pdf", is_one_document=True),
    DOCX := Format("docx", "docx", ".docx", is_one_document=True),
)
ARCHIVE = Format("archive", "archive", ".zip .tar .tgz")
NAMES = tuple(each.name for each in FORMATS)

_BY_SUFFIX = {suffix: each for each in (*FORMATS, ARCHIVE) for suffix in each.suffixes.split()}
_OBJECT_LINE = re.compile(r'^[ \t]*\{\s*".*\}[ \t]*,?[ \t]*$', re.MULTILINE)
_JSON_START = re.compile(r'\s*(\[\s*(\{|\]\s*$|")|\{\s*("|\}))')
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|div|p|h1|article)\b", re.IGNORECASE)


def named(name: str) -> Format:
    if found := _BY_SUFFIX.get(f".{name.lower().lstrip('.')}"):
        return found
    raise UsageError(f"Unknown format {name!r}. Choose from: {', '.join(NAMES)}.")


def by_name(name: str) -> Format | None:
    path = PurePath(name.lower())
    return _BY_SUFFIX.get(PurePath(path.stem).suffix if path.suffix in PACKED_SUFFIXES else path.suffix)


def is_readable(name: str, options: ReadOptions) -> bool:
    """Whether to read a file that was found and not named. A stated format stands in for an unknown suffix."""
    return bool(by_name(name) or options.format)


def of(source: Input) -> Format | None:
    chosen = by_name(source.name)
    if source.options.format and chosen is not ARCHIVE:
        chosen = named(source.options.format)
    elif chosen is None:
        chosen = _by_content(source)
    elif chosen is TEXT and not source.is_binary:  # spreadsheets and exporters save tables as .txt
        chosen = JSONL if _is_lines(source.opening) else CSV if csv.is_surely_table(source) else TEXT
    if chosen is JSON or chosen is JSONL:  # each is often given the other's name
        return _kind_of_json(source.opening, chosen)
    return chosen


def _by_content(source: Input) -> Format | None:
    head, opening = source.head, source.opening
    if head.startswith(b"PK\x03\x04"):
        office = {b"word/": DOCX, b"xl/": XLSX, b"opendocument.spreadsheet": XLSX, b"[Content_Types].xml": None}
        return next((kind for sign, kind in office.items() if re.search(b"\0" + re.escape(sign), head)), ARCHIVE)
    if head.startswith((b"%PDF-", b"PAR1")) or head[257:262] == b"ustar":
        return {b"%PDF": PDF, b"PAR1": PARQUET}.get(head[:4], ARCHIVE)
    if source.is_binary:
        return None
    if not opening.strip() or _JSON_START.match(opening) or _is_lines(opening):
        return JSONL if "\n" in opening.strip() else JSON
    if _HTML_START.match(opening):
        return HTML
    if csv.is_likely_table(source):
        return CSV
    source.notify("Reading input of no known format as plain text, one document a file. --format names another.")
    return TEXT


def _is_lines(opening: str) -> bool:
    lines = list(filter(str.strip, opening.split("\n", 20)[:20]))
    return sum(bool(_OBJECT_LINE.match(line)) for line in lines) * 2 >= len(lines) > 0


def _kind_of_json(opening: str, presumed: Format) -> Format:
    first, _, rest = opening[after_gap(opening, 0) :].partition("\n")
    first, rest = first.rstrip(), rest.strip()
    if first.startswith("["):
        is_broken_line = first.endswith("]") and rest.startswith("{")
        return JSONL if is_broken_line else JSON
    if after_gap(rest, 0) == len(rest):  # one object, which may wrap a list of records
        return presumed
    if _OBJECT_LINE.match(first) or (rest.startswith("{") and not first.endswith("[")):
        return JSONL
    return JSON if first.startswith("{") else presumed
