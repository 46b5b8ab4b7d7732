"""Prints the command reference: ``python docs/write_cli_reference.py > docs/cli.md``."""

import inspect
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from typer import Context
from typer.main import get_command

from kephex_es.cli.app import build_app

INTRODUCTION = """\
# Commands

<!-- Written by docs/write_cli_reference.py from the commands themselves. -->

Results go to standard output, as tables or, with `--json`, as one object a line. Progress and messages go to standard
error. Every command takes `--help`, and `--debug` to show the traceback of a failure. `kephex --version` prints the
version.

| Exit status | Meaning |
|---|---|
| 0 | All done |
| 1 | Some records failed, or the run broke off |
| 2 | Wrong usage |"""

Section = tuple[str, tuple[str, ...]]
"""A title, empty for a command's own options, and the rows of a table."""


def commands(group: Any, prefix: str = "kephex") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def sections(command: Any) -> list[Section]:
    context = Context(command)
    rows: dict[str, list[str]] = {"": []}
    for parameter in sorted(command.params, key=lambda parameter: parameter.param_type_name):
        if parameter.name != "debug" and not parameter.hidden:
            rows.setdefault(parameter.rich_help_panel or "", []).append(row(parameter, context))
    return [(title, tuple(lines)) for title, lines in rows.items() if lines]


def spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name.upper()).strip("[].")
        return f"{name}..." if parameter.nargs == -1 else name
    names = ", ".join(parameter.opts + parameter.secondary_opts)
    return names if parameter.is_flag else f"{names} {parameter.metavar or parameter.name.upper()}"


def row(parameter: Any, context: Context) -> str:
    notes = [parameter.help or ""]
    if choices := re.search(r"[\w-]+(\|[\w-]+)+", parameter.get_help_record(context)[0]):
        notes.append(f"One of {', '.join(f'`{choice}`' for choice in choices[0].split('|'))}.")
    if parameter.default and parameter.show_default:
        notes.append(f"Default: `{parameter.default}`.")
    if parameter.required:
        notes.append("Required.")
    if parameter.envvar:
        notes.append(f"Also read from `{parameter.envvar}`.")
    cells = (f"`{spelling(parameter)}`", " ".join(notes).strip())
    return "| {} | {} |".format(*(cell.replace("|", r"\|") for cell in cells))


def table(rows: list[str]) -> str:
    return "\n".join(["| Parameter | Meaning |", "|---|---|", *rows])


def anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")


def paragraphs() -> Iterator[str]:
    found = dict(commands(get_command(build_app())))
    uses = Counter(section for command in found.values() for section in sections(command) if section[0])
    shared: dict[str, tuple[str, ...]] = {}
    for (title, lines), count in uses.most_common():
        if count > 1:
            shared.setdefault(title, lines)
    yield INTRODUCTION
    for name, command in found.items():
        yield f"## {name}"
        yield inspect.cleandoc(command.help).replace("\b\n", "")
        titles = [title for title, lines in sections(command) if shared.get(title) == lines]
        if own := [line for title, lines in sections(command) if title not in titles for line in lines]:
            yield table(own)
        if titles:
            links = (f"[{title.lower()}](#options-{anchor(title)})" for title in titles)
            yield f"Shared options: {', '.join(links)}."
    for title, lines in sorted(shared.items()):
        yield f"## Options: {title}"
        yield table(list(lines))


if __name__ == "__main__":
    print("\n\n".join(paragraphs()))
