"""Options that several commands share, declared once.

A group is a function whose parameters are Typer options. A command that annotates a parameter with
``Annotated[Result, Group(function)]`` gains those options, and receives what the function makes of them.
"""

import copy
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin

from typer.models import OptionInfo


@dataclass(frozen=True)
class Group:
    build: Callable[..., Any]
    title: str | None = None
    """The heading that its options have in ``--help``."""


def with_groups(command: Callable[..., Any], **flags: Any) -> Callable[..., Any]:
    """`command` as Typer must see it: with each group replaced by its options, and `flags` that the caller handles."""
    parameters: list[inspect.Parameter] = []
    builders: dict[str, Callable[..., Any]] = {}
    for parameter in inspect.signature(command).parameters.values():
        if group := next((mark for mark in _marks(parameter) if isinstance(mark, Group)), None):
            builders[parameter.name] = with_groups(group.build)
            members = inspect.signature(builders[parameter.name]).parameters.values()
            parameters += (_under(group.title, member) for member in members)
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
    for name, annotation in flags.items():
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=False, annotation=annotation))

    @functools.wraps(command, updated=())
    def run(**values: Any) -> Any:
        built = {
            name: build(**{member: values.pop(member) for member in inspect.signature(build).parameters})
            for name, build in builders.items()
        }
        return command(**{name: value for name, value in values.items() if name not in flags}, **built)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _marks(parameter: inspect.Parameter) -> tuple[Any, ...]:
    return get_args(parameter.annotation)[1:] if get_origin(parameter.annotation) is Annotated else ()


def _under(title: str | None, parameter: inspect.Parameter) -> inspect.Parameter:
    for mark in _marks(parameter):
        if isinstance(mark, OptionInfo) and not mark.rich_help_panel:
            option = copy.copy(mark)
            option.rich_help_panel = title
            return parameter.replace(annotation=Annotated[get_args(parameter.annotation)[0], option])
    return parameter
