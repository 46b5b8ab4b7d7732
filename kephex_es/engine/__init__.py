"""Talking to Elasticsearch and OpenSearch: one way in for both, in which no reply is trusted to be complete."""

from kephex_es.engine.address import Address
from kephex_es.engine.connection import Connection, connect
from kephex_es.engine.dialect import Dialect, has_analyzer, weight_clause
from kephex_es.engine.names import check_index_name, path
from kephex_es.engine.refusals import ConflictError, RefusedError
from kephex_es.engine.scrolling import scroll
from kephex_es.engine.writing import Action, Failure, Receipt, bulk

__all__ = [
    "Action",
    "Address",
    "ConflictError",
    "Connection",
    "Dialect",
    "Failure",
    "Receipt",
    "RefusedError",
    "bulk",
    "check_index_name",
    "connect",
    "has_analyzer",
    "path",
    "scroll",
    "weight_clause",
]
