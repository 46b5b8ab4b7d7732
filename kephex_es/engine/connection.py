"""Requests that outlast a busy or restarting engine, and return a whole answer or none."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import quote, urlencode

import orjson

from kephex_es.engine.address import Address
from kephex_es.engine.backoff import Backoff
from kephex_es.engine.dialect import Dialect, detect_dialect
from kephex_es.engine.refusals import NoReplyError, RefusedError, failure, not_an_engine, shortfall
from kephex_es.errors import UsageError
from kephex_es.pipeline.reporting import Notify, silence

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch

Body = Mapping[str, Any] | list[Any] | bytes | None
Params = Mapping[str, Any] | None
Loads = Callable[[bytes], Any]

FIRST_CONTACT_SECONDS = 1.0
SILENT_WAIT_SECONDS = 3.0

_FOREIGN = "the reply comes from a proxy, or from a server that is no engine"
_TAKES_LINES = re.compile(r"(/[^/]+)?/(_bulk|_msearch)")
_ASKS_SHARDS = re.compile(r"(/[^/]+)?/(_search|_search/scroll|_msearch|_count|_mget|_refresh)")


def parse(reply: bytes) -> Any:
    try:
        return orjson.loads(reply)
    except orjson.JSONDecodeError:
        return json.loads(reply)  # engines store what orjson refuses, such as half of an emoji


class Wire(Protocol):
    url: str
    address: Address | None

    def send(self, method: str, target: str, body: bytes | None, media_type: str) -> tuple[int, bytes]: ...

    def close(self) -> None: ...


class Connection:
    """An engine that threads may share."""

    def __init__(self, wire: Wire, notify: Notify = silence) -> None:
        self._wire = wire
        self._notify = notify
        self._has_answered = False
        self.url = wire.url
        """Where the engine is, without credentials."""
        self.address = wire.address
        """With the credentials; None behind the user's own client."""
        self.patience = 90.0
        """For how many seconds a request that fails for a passing reason is tried again."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens its own connection, and passes on nothing that its environment adds to `address`."""
        return connect, (self.address,), {"address": self.address}

    @cached_property
    def dialect(self) -> Dialect:
        return detect_dialect(self)

    def request(
        self,
        method: str,
        path: str,
        body: Body = None,
        params: Params = None,
        *,
        repeatable: bool = True,
        loads: Loads = parse,
    ) -> Any:
        """The engine's reply, once it gives a whole one. A list as `body` is sent one item a line.

        A request whose reply was lost is sent again unless it is not `repeatable`, so a conditional write may
        conflict with its own first copy.
        """
        backoff = Backoff()
        while True:
            try:
                return self.attempt(method, path, body, params, loads)
            except (NoReplyError, RefusedError) as error:
                was_turned_away = isinstance(error, RefusedError) and error.status == 429
                if not ((repeatable or was_turned_away) and self.wait_out(error, backoff)):
                    raise

    def attempt(self, method: str, path: str, body: Body = None, params: Params = None, loads: Loads = parse) -> Any:
        """`request`, tried once."""
        media_type = "application/x-ndjson" if _TAKES_LINES.fullmatch(path) else "application/json"
        status, raw = self._wire.send(method, path + _query_string(params), _serialise(body), media_type)
        self._has_answered = True
        try:
            reply = loads(raw or b"{}")
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            if status < 300 or status == 404:
                raise not_an_engine(self.url)
            reply = {"error": _FOREIGN}
        if status >= 300:
            raise failure(self.url, status, reply.get("error"), path)
        if _ASKS_SHARDS.fullmatch(path) and (missed := shortfall(self.url, reply)):
            raise missed
        return reply

    def wait_out(self, error: NoReplyError | RefusedError, backoff: Backoff) -> bool:
        """Pause and return True if another attempt is worth making."""
        if isinstance(error, RefusedError) and not error.is_passing:
            return False
        if backoff.waited > SILENT_WAIT_SECONDS:
            notify, self._notify = self._notify, silence
            notify(f"The engine at {self.url} is busy or away. Trying again for up to {self.patience:.0f} s.")
        # Silence from an engine that has never answered most likely means a wrong address.
        return backoff.wait(self.patience if self._has_answered else min(self.patience, FIRST_CONTACT_SECONDS))

    def close(self) -> None:
        self._wire.close()


def connect(
    address: Address | None = None,
    client: "Elasticsearch | None" = None,
    notify: Notify = silence,
) -> Connection:
    """Use `client`, or `address` completed from the environment, or else the local engine, started if need be."""
    from kephex_es.engine.wire import ClientWire, OwnWire

    address = address or Address()
    if client is not None:
        if address != Address():
            raise UsageError("Give a client or an address, not both.")
        return Connection(ClientWire(client), notify)
    address = address.with_environment()
    address.check()
    if address.is_local:
        from kephex_es.engine.local import LocalEngine

        address = Address(LocalEngine().start(notify))
        notify(f"Using the local engine at {address.url}.")
    return Connection(OwnWire(address), notify)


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
