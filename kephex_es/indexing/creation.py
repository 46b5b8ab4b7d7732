"""Creating an index that is as we describe it, whatever the engine and whatever templates match its name."""

from contextlib import suppress
from typing import Any

from kephex_es.engine import Connection, RefusedError, path
from kephex_es.errors import EngineError, NotFoundError

KEEP_VECTORS = "index.mapping.exclude_source_vectors"

_NO_PIPELINES = {"index.default_pipeline": "_none", "index.final_pipeline": "_none"}
_WHERE_KNOWN = {
    KEEP_VECTORS: False,  # from 9.2 on, the weights would be kept out of `_source`
    "index.mapping.source.mode": "stored",  # a synthetic `_source` sorts lists, and ours run in parallel
    "index.lifecycle.name": "",  # a template's policy may delete the index in time
}
"""Settings that only some versions of Elasticsearch have."""


def create_index(connection: Connection, index: str, body: dict[str, Any]) -> None:
    """Create `index` unless it exists, as it does when the reply to a first attempt was lost."""
    settings = body["settings"] | _NO_PIPELINES | (_WHERE_KNOWN if connection.dialect.name == "elasticsearch" else {})
    body = body | {"settings": settings, "mappings": body["mappings"] | {"_routing": {"required": False}}}
    while True:
        try:
            connection.request("PUT", path(index), body)
            break
        except RefusedError as error:
            if error.kind == "resource_already_exists_exception":
                break
            if "template" in error.reason or "_routing.required" in error.reason:
                raise _obstructed(index, error.reason) from None
            if not _give_way(body, error.reason):
                raise
    _undo_templates(connection, index, body.get("aliases", {}))


def keeps_source(mapping: dict[str, Any]) -> bool:
    source = mapping.get("_source", {})
    return source.get("enabled", True) and not (source.get("includes") or source.get("excludes"))


def _give_way(body: dict[str, Any], reason: str) -> bool:
    """Take out of `body` what the engine says it lacks. An account may not be allowed to ask for its version."""
    settings = body["settings"]
    dispensable = settings if "serverless" in reason else _WHERE_KNOWN
    refused = [key for key in settings if key in dispensable and key in reason]
    for key in refused:
        del settings[key]
    weights = body["mappings"].get("properties", {}).get("kephex", {}).get("properties", {}).get("weights", {})
    hides_vectors = "serverless" in reason and KEEP_VECTORS in refused
    if weights.get("type") == "sparse_vector" and (hides_vectors or "[sparse_vector]" in reason):
        weights["type"] = "rank_features"
        return True
    return bool(refused)


def _undo_templates(connection: Connection, index: str, own_aliases: dict[str, Any]) -> None:
    """A template's alias would show our data to the user's application, and leave it no index to write to."""
    described = connection.request("GET", path(index)).get(index, {})
    try:
        if not keeps_source(described.get("mappings", {})):
            raise _obstructed(index, "it does not keep all of each document in _source")
        for alias in described.get("aliases", {}).keys() - own_aliases.keys():
            with suppress(NotFoundError):
                connection.request("DELETE", path(index, "_alias", alias))
    except EngineError:
        connection.request("DELETE", path(index))
        raise


def _obstructed(index: str, reason: str) -> EngineError:
    return EngineError(
        f"An index template stands in the way of {index!r}: {reason}. "
        "Choose a name that it does not match, or give this name a template of higher priority."
    )
