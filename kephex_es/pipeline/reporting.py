"""How long work tells its caller what it is doing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Notify = Callable[[str], None]
"""Is given each message that the command line would print."""
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Given a pass's name and its total, if known, it yields the function to call with each amount done."""


def silence(message: str) -> None:
    """Drop `message`."""


def no_progress(description: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)
