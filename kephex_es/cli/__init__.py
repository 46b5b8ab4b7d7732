"""The ``kephex`` command: a thin shell on the Python API."""

from kephex_es.cli.app import main

__all__ = ["main"]
