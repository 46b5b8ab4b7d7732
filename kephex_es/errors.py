"""The exceptions that callers catch. Each message names the cause and, where there is one, the fix."""

from threading import Event

interrupted = Event()
"""The command line sets it on Ctrl-C, which only the main thread is told of."""


class KephexError(Exception):
    """The base of every failure that kephex-es expects."""


class UsageError(KephexError, ValueError):
    """An argument or a setting cannot be used as given."""


class SourceError(KephexError):
    """A whole input cannot be read."""


class NotFoundError(KephexError):
    """An index, a document or a field that was named does not exist."""


class EngineError(KephexError):
    """The search engine cannot be reached, or refused a request."""


def install_command(extra: str) -> str:
    """The fix that a message names when an optional part is missing."""
    return f"pip install 'kephex-es[{extra}]'"
