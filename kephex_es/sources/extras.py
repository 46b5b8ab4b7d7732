"""Libraries that only some formats need."""

import importlib
from types import ModuleType

from kephex_es.errors import install_command
from kephex_es.sources.limits import BadRecordError


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise BadRecordError(f"its format needs an extra, so run: {install_command(extra)}") from error
