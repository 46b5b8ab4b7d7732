"""What all commands have in common: help in sections, and failures as one line and an exit status."""

import inspect
import sys
import traceback
from collections.abc import Callable, Container, Iterable
from typing import Annotated, Any

from typer import Abort, BadParameter, Exit, Option, Typer
from typer.core import TyperCommand

from kephex_es.cli import output
from kephex_es.cli.groups import with_groups
from kephex_es.errors import KephexError, UsageError

Debug = Annotated[bool, Option("--debug", help="Show the traceback of a failure.")]


def register(app: Typer, commands: Iterable[Callable[..., None]], words: Container[str] | None) -> None:
    """A command that is not among the `words` of the command line cannot run, so it is only listed."""
    for command in commands:
        summary = (inspect.getdoc(command) or "").partition("\n")[0]
        may_run = words is None or command.__name__ in words
        function = with_groups(command, debug=Debug) if may_run else lambda: None
        app.command(command.__name__, cls=Command, short_help=summary)(function)


class Command(TyperCommand):
    def invoke(self, ctx: Any) -> None:
        debug = ctx.params["debug"] or ctx.find_root().params["debug"]
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except Exit, Abort, BadParameter, BrokenPipeError:
            raise  # Typer ends these well, a closed pipe in silence
        except (Exception, KeyboardInterrupt) as error:
            if debug:
                output.say(traceback.format_exc())
            output.say(_last_words(error))
            raise Exit(2 if isinstance(error, UsageError) else 1) from None

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Sections as in Typer's Rich help, which takes as long to import as all the rest."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                title = getattr(parameter, "rich_help_panel", None) or f"{parameter.param_type_name.title()}s"
                sections.setdefault(title, []).append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def _last_words(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    if isinstance(error, KephexError):
        return f"Error: {error}"
    if isinstance(error, OSError) and error.strerror:
        return f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror}."
    return f"Unexpected {type(error).__name__}: {error}. Please report this, with the traceback that --debug shows."
