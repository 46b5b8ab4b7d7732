"""Libraries that only some formats need."""

import importlib
from types import ModuleType

from kephex_es.errors import SourceError


class MissingExtraError(SourceError):
    """A format's library is not installed."""


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(f"this format needs an extra: pip install 'kephex-es[{extra}]'") from error
