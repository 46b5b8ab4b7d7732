"""Parquet, a few rows at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from kephex_es.documents import Reject
from kephex_es.sources import limits
from kephex_es.sources.extras import require
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.records import Row
from kephex_es.sources.streams import Input
from kephex_es.sources.values import plain

_BATCH_ROWS = 256


def rows(source: Input, groups: list[int] | None = None, first_row: int = 1) -> Iterator[Row]:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    try:
        with source.seekable() as file:
            table = parquet.ParquetFile(file, buffer_size=limits.MEGABYTE, pre_buffer=False)
            limits.check_expansion(file.seek(0, 2), sum(group.total_byte_size for group in _groups(table)))
            batches = table.iter_batches(_BATCH_ROWS, groups, use_threads=False)
            records = (record for batch in batches for record in _records(arrow, batch))
            for number, record in enumerate(records, first_row):
                try:
                    yield f"{source.name}:{number}", plain(record)
                except BadRecordError as error:
                    yield Reject(f"{source.name}:{number}", str(error))
    except (arrow.ArrowException, ValueError, OverflowError) as error:
        raise BadRecordError(f"not Parquet, or damaged ({error})") from error


def pieces(source: Input, size: int) -> list[Callable[[Input], Iterator[Row]]]:
    """Runs of whole row groups."""
    with source.seekable() as file:
        groups = _groups(require("pyarrow.parquet", "parquet").ParquetFile(file))
    runs: list[tuple[list[int], int]] = []
    row, room = 1, 0
    for position, group in enumerate(groups):
        if room <= 0:
            runs.append(([], row))
            room = size
        runs[-1][0].append(position)
        row, room = row + group.num_rows, room - group.total_byte_size
    return [partial(rows, groups=run, first_row=first_row) for run, first_row in runs]


def _groups(table: Any) -> list[Any]:
    return [table.metadata.row_group(position) for position in range(table.num_row_groups)]


def _records(arrow: Any, batch: Any) -> Iterator[dict[str, Any]]:
    columns = []
    for column in batch.columns:
        if "[ns" in str(column.type):
            column = column.cast(_in_microseconds(arrow, column.type), safe=False)
        columns.append(column.to_pylist(maps_as_pydicts="lossy" if arrow.types.is_nested(column.type) else None))
    names = batch.schema.names
    return (dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True))


def _in_microseconds(arrow: Any, kind: Any) -> Any:
    """Python's times have no nanoseconds."""
    inner = partial(_in_microseconds, arrow)
    match kind:
        case arrow.TimestampType():
            return arrow.timestamp("us", kind.tz)
        case arrow.Time64Type():
            return arrow.time64("us")
        case arrow.DurationType():
            return arrow.duration("us")
        case arrow.MapType():
            return arrow.map_(inner(kind.key_type), inner(kind.item_type))
        case arrow.ListType() | arrow.LargeListType() | arrow.FixedSizeListType():
            return arrow.large_list(inner(kind.value_type))
        case arrow.StructType():
            return arrow.struct([field.with_type(inner(field.type)) for field in kind])
    return kind
