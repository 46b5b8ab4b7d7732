"""Reading a whole index."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from kephex_es.engine.connection import Connection, Loads, parse
from kephex_es.engine.names import path
from kephex_es.errors import EngineError, KephexError, NotFoundError

KEEP_ALIVE = "15m"


def scroll(
    connection: Connection, index: str, body: Mapping[str, Any] | None = None, size: int = 1000, loads: Loads = parse
) -> Iterator[list[dict[str, Any]]]:
    """Every hit of a search, in pages, as the index stood at the start. It yields them all or raises."""
    search = {"sort": ["_doc"], **(body or {}), "size": size, "track_total_hits": True}
    reply = connection.request("POST", path(index, "_search"), search, {"scroll": KEEP_ALIVE}, loads=loads)
    remaining = reply["hits"]["total"]["value"]
    try:
        while hits := reply["hits"]["hits"]:
            yield hits
            remaining -= len(hits)
            if not remaining:
                break
            following = {"scroll": KEEP_ALIVE, "scroll_id": reply["_scroll_id"]}
            # Asking again for a page that was lost would return the page after it.
            reply = connection.request("POST", "/_search/scroll", following, repeatable=False, loads=loads)
    except (EngineError, NotFoundError) as error:
        raise EngineError(f"Reading {index!r} broke off; run this again. {error}") from error
    finally:
        with suppress(KephexError):  # it expires in any case
            connection.attempt("DELETE", "/_search/scroll", {"scroll_id": reply.get("_scroll_id", [])})
    if remaining:
        raise EngineError(f"Reading {index!r} ended {remaining:,} documents short. Run this again.")
