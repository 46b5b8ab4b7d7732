"""The arguments and options that say what to read, and how."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kephex_es.cli.groups import Group

if TYPE_CHECKING:
    from kephex_es.sources import ReadOptions


def _fields(
    title_field: Annotated[
        str | None, Option(metavar="FIELD", help="The title. By default title, headline, subject or the like.")
    ] = None,
    text_field: Annotated[
        list[str] | None,
        Option(metavar="FIELD", help="The text, as a dotted path; repeat to join several. By default a usual name."),
    ] = None,
) -> "ReadOptions":
    from kephex_es.sources import ReadOptions

    return ReadOptions(title_field=title_field, text_fields=tuple(text_field or ()))


def _reading(
    fields: Annotated["ReadOptions", Group(_fields)],
    id_field: Annotated[
        str | None, Option(metavar="FIELD", help="The id. By default id or the like, or else one is made up.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of text files, such as cp1252. By default UTF-8.")
    ] = None,
    input_format: Annotated[
        str | None, Option("--format", metavar="NAME", help="Such as jsonl, csv or text, where a name does not say.")
    ] = None,
) -> "ReadOptions":
    return replace(fields, id_field=id_field, encoding=encoding, format=input_format)


Sources = Annotated[
    list[Path],
    Argument(metavar="SOURCE...", readable=False, help="Files, folders or globs; - is standard input."),
]
Reading = Annotated["ReadOptions", Group(_reading, "Reading")]
Fields = Annotated["ReadOptions", Group(_fields, "Reading")]
"""For commands that read an index, where ids and encodings are settled."""
