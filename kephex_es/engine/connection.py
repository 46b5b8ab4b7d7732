"""Requests that outlast a busy or restarting engine, and return a whole answer or none."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import quote, urlencode

import orjson

from kephex_es.engine.address import Address
from kephex_es.engine.backoff import Backoff
from kephex_es.engine.dialect import Dialect, detect_dialect
from kephex_es.engine.refusals import NoReplyError, RefusedError, not_found, refusal, shortfall
from kephex_es.errors import NotFoundError, UsageError

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch

Body = Mapping[str, Any] | list[Any] | bytes | None
Params = Mapping[str, Any] | None

_TAKES_LINES = re.compile(r"(/[^/]+)?/(_bulk|_msearch)")
_ASKS_SHARDS = re.compile(r"(/[^/]+)?/(_search|_search/scroll|_msearch|_count|_mget|_refresh)")


class Wire(Protocol):
    url: str

    def send(self, method: str, target: str, body: bytes | None, media_type: str) -> tuple[int, Any]: ...

    def close(self) -> None: ...


class Connection:
    """An engine that threads may share."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._has_answered = False
        self.url = wire.url
        """Where the engine is, without credentials."""
        self.patience = 90.0
        """For how many seconds a request that fails for a passing reason is tried again."""

    @cached_property
    def dialect(self) -> Dialect:
        return detect_dialect(self)

    def request(
        self, method: str, path: str, body: Body = None, params: Params = None, *, repeatable: bool = True
    ) -> Any:
        """The engine's reply, once it gives a whole one. A list as `body` is sent one item a line.

        A request whose reply was lost is sent again unless it is not `repeatable`, so a conditional write may
        conflict with its own first copy.
        """
        backoff = Backoff(self.patience)
        while True:
            try:
                return self.attempt(method, path, body, params)
            except (NoReplyError, RefusedError) as error:
                was_turned_away = isinstance(error, RefusedError) and error.status == 429
                if not ((repeatable or was_turned_away) and self.may_recover(error) and backoff.wait()):
                    raise

    def attempt(self, method: str, path: str, body: Body = None, params: Params = None) -> Any:
        """`request`, tried once."""
        media_type = "application/x-ndjson" if _TAKES_LINES.fullmatch(path) else "application/json"
        status, reply = self._wire.send(method, path + _query_string(params), _serialise(body), media_type)
        self._has_answered = True
        if status >= 300:
            error = reply.get("error") if isinstance(reply, dict) else None
            raise not_found(self.url, path, error) if status == 404 else refusal(self.url, status, error)
        if _ASKS_SHARDS.fullmatch(path) and (missed := shortfall(self.url, reply)):
            raise missed
        return reply

    def may_recover(self, error: NoReplyError | RefusedError) -> bool:
        """Whether waiting can help. Silence from an engine that has never answered means a wrong address."""
        return error.is_passing if isinstance(error, RefusedError) else self._has_answered

    def exists(self, path: str) -> bool:
        try:
            self.request("HEAD", path)
        except NotFoundError:
            return False
        return True

    def close(self) -> None:
        self._wire.close()


def connect(
    address: Address | None = None,
    client: "Elasticsearch | None" = None,
    notify: Callable[[str], None] | None = None,
) -> Connection:
    """Use `client`, or `address` completed from the environment, or else the local engine, started if need be."""
    from kephex_es.engine.wire import ClientWire, OwnWire

    address = address or Address()
    if client is not None:
        if address != Address():
            raise UsageError("Give a client or an address, not both.")
        return Connection(ClientWire(client))
    address = address.with_environment()
    address.check()
    if address.is_local:
        from kephex_es.engine.local import LocalEngine

        address = Address(LocalEngine().start(notify))
        if notify:
            notify(f"Using the local engine at {address.url}.")
    return Connection(OwnWire(address))


def _serialise(body: Body) -> bytes | None:
    if body is None or isinstance(body, bytes):
        return body
    try:
        if isinstance(body, list):
            return b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in body)
        return orjson.dumps(body)
    except orjson.JSONEncodeError as error:
        raise UsageError(f"A value cannot be sent as JSON: {error}.") from None


def _query_string(params: Params) -> str:
    given = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in (params or {}).items()
        if value is not None
    }
    return f"?{urlencode(given, quote_via=quote, safe=',*')}" if given else ""
