"""The explorer: a page for clicking through an index, and the read-only JSON API behind it."""

from kephex_es.web.app import create_app
from kephex_es.web.server import Server

__all__ = ["Server", "create_app"]
