"""Excel and OpenDocument workbooks: every visible sheet that has a text column."""

from collections.abc import Iterator
from typing import Any

from kephex_es.sources.extras import require
from kephex_es.sources.formats import archive, table
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.records import MissingFieldError, Row
from kephex_es.sources.skipping import Skipped
from kephex_es.sources.streams import Input
from kephex_es.sources.values import plain

_EXACT_INTEGERS = 1 << 53


def rows(source: Input) -> Iterator[Row]:
    calamine = require("python_calamine", "xlsx")
    skipped, problems, found = Skipped(), [], False
    try:
        with source.seekable() as file:
            if source.head.startswith(b"PK"):
                archive.checked_zip(file)
            book = calamine.CalamineWorkbook.from_filelike(file)
        for sheet in book.sheets_metadata:
            name = f"{source.name}[{sheet.name}]"
            if sheet.visible != calamine.SheetVisibleEnum.Visible:
                skipped.add(name, "hidden sheet")
            elif sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                try:
                    for row in table.records(_lines(name, cells), source):
                        found = True
                        yield row
                except MissingFieldError as problem:
                    skipped.add(name, "sheet with no text column")
                    problems.append(problem)
    except calamine.PasswordError:
        raise BadRecordError("locked with a password; save a copy without one") from None
    except (calamine.CalamineError, *archive.FAILURES) as error:
        if "Cell limit" in str(error):
            raise BadRecordError(
                "a sheet spans over 100 million cells; delete stray cells far from the table"
            ) from None
        raise BadRecordError(f"not a workbook, or a damaged one ({error})") from error
    if problems and not found:
        raise problems[0]
    skipped.report(source.notify)


def _lines(name: str, sheet: Any) -> Iterator[table.Line]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield f"{name}:{number}", [_cell(cell) for cell in cells]


def _cell(value: Any) -> Any:
    """Workbooks hold every number as a float, but an id shown as 7 must not become "7.0"."""
    if type(value) is str:
        return value.replace("\r\n", "\n")
    if type(value) is float and value.is_integer() and abs(value) <= _EXACT_INTEGERS:
        return int(value)
    return plain(value)
