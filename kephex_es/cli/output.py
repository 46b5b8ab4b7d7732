"""Results on standard output, messages on standard error. Text is shown as text, never obeyed."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import orjson
from typer import Option

if TYPE_CHECKING:
    from rich.console import Console

AsJson = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNLIMITED_WIDTH = 10_000


def emit(value: Any) -> None:
    """Print one line of JSON."""
    try:
        encoded = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:  # engines store what orjson refuses, such as half of an emoji
        encoded = f"{json.dumps(value, default=asdict)}\n".encode()
    sys.stdout.buffer.write(encoded)
    if sys.stdout.line_buffering:
        sys.stdout.buffer.flush()


def line(text: str = "", style: str = "") -> None:
    """Print a result. `style` is a Rich style, such as ``bold``."""
    if style and sys.stdout.isatty():
        console().out(printable(text), style=style)
    else:
        print(printable(text))


def say(text: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(text), file=sys.stderr, flush=True)


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    """Print rows under their headings, with numbers aligned on the right."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(columns):
        numeric = bool(rows) and all(isinstance(row[position], int | float) for row in rows)
        grid.add_column(Text(_cell(heading)), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(_cell(value)) for value in row))
    if title:
        line(title, "bold")
    console().print(grid)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar, on a terminal only, and give the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich import progress as bars
    from rich.console import Console

    count = "{task.completed:,.0f}" if total is None else "{task.completed:,.0f} of {task.total:,.0f}"
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn(count),
        bars.TimeElapsedColumn() if total is None else bars.TimeRemainingColumn(),
        console=Console(stderr=True, highlight=False, soft_wrap=True),
        refresh_per_second=4,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda count: bar.advance(task, count)


def printable(text: str) -> str:
    """`text` with the characters that steer a terminal spelt out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.3f}"
    return "" if value is None else printable(" ".join(str(value).split()))


def console() -> "Console":
    from rich.console import Console

    # In a pipe a row stays on one line, for grep.
    return Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH)
