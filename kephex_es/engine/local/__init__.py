"""A real OpenSearch on loopback, for users who have no server."""

from kephex_es.engine.local.server import LocalEngine

__all__ = ["LocalEngine"]
