"""The list of commands."""

import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

from typer import Exit, Option, Typer
from typer.main import get_command

import kephex_es
from kephex_es.cli import demo, engine, evaluate, extract, graph, indexing, queries, serve
from kephex_es.cli.command import Debug, register
from kephex_es.cli.process import tune

# In the order of `--help`. A command is named after its function.
COMMANDS: list[Callable[..., None]] = [
    demo.demo,
    indexing.index,
    indexing.enrich,
    indexing.status,
    indexing.delete,
    indexing.rebuild,
    indexing.drop,
    extract.extract,
    queries.facets,
    queries.related,
    queries.search,
    queries.suggest,
    queries.show,
    serve.serve,
    graph.graph,
    evaluate.eval,
    evaluate.train,
]
ENGINE_COMMANDS: list[Callable[..., None]] = [engine.start, engine.stop, engine.status]


def build_app(words: Sequence[str] | None = None) -> Typer:
    """With every command's options, or only those that a command line of these `words` can need."""
    app = Typer(
        name="kephex",
        help=kephex_es.__doc__,
        epilog="New here? Try: kephex demo",
        callback=_before_any_command,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    engine_app = Typer(help="Start, stop or inspect the local engine.", no_args_is_help=True, rich_markup_mode=None)
    register(app, COMMANDS, words)
    register(engine_app, ENGINE_COMMANDS, words)
    app.add_typer(engine_app, name="engine")
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit: 0 all done, 1 something failed, 2 wrong usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    tune()
    get_command(build_app(sys.argv[1:] if arguments is None else arguments)).main(arguments, prog_name="kephex")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"kephex {kephex_es.__version__}")
        raise Exit


def _before_any_command(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    debug: Debug = False,
) -> None:
    """Declares the options that may stand before a command's name."""
