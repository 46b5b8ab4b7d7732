"""Commands whose libraries are an optional part of the installation."""

from importlib.util import find_spec

from kephex_es.errors import KephexError, install_command

_MODULES = {"web": ("fastapi", "uvicorn"), "graph": ("matplotlib",)}


def is_installed(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def require(extra: str) -> None:
    if not is_installed(extra):
        raise KephexError(f"This needs the {extra} extra. Run: {install_command(extra)}")
