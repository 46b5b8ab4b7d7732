"""The bulk writer: every action is stored or reported, however the engine behaves."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

import orjson

from kephex_es.engine.backoff import Backoff
from kephex_es.engine.connection import Connection, Params
from kephex_es.engine.names import path
from kephex_es.engine.refusals import NoReplyError, RefusedError, refusal
from kephex_es.errors import EngineError
from kephex_es.pipeline import in_background

REQUEST_BYTES = 4 << 20
REQUEST_ACTIONS = 5_000
REQUESTS_IN_FLIGHT = 3
LANDING_SECONDS = 5
LONGEST_ID = 512

_ACTION_LINE_BYTES = 48
_REPLY_FIELDS = "errors,items.*.status,items.*.error,items.*.result"


class Action(NamedTuple):
    """One write. It names its document, so sending it twice stores nothing twice."""

    id: str
    source: bytes | None = None
    """JSON on one line; None for a delete."""
    op: Literal["index", "create", "update", "delete"] = "index"
    options: Mapping[str, Any] | None = None
    """More for the action line, such as ``if_seq_no`` or ``routing``."""
    tag: Any = None
    """The caller's own, to recognise a failure by."""


class Failure(NamedTuple):
    """An action that the engine will not take."""

    action: Action
    status: int
    kind: str
    reason: str
    resent: bool = False
    """An earlier copy may have been applied, in which case a conflict is with that copy."""


@dataclass
class Receipt:
    """What became of some actions."""

    done: int = 0
    failures: list[Failure] = field(default_factory=list)


def bulk(connection: Connection, index: str, actions: Iterable[Action], params: Params = None) -> Iterator[Receipt]:
    """Write `actions`, drawing more of them while earlier requests are on their way, but never far ahead.

    Each action is counted in exactly one receipt, and actions on one id are applied in order. What would stop
    every write (a full disk, missing rights, an engine that stays away) raises `EngineError` instead.
    """
    sender = _Sender(connection, index, params)
    in_flight: deque[tuple[dict[str, Action], Future[Receipt]]] = deque()
    try:
        for batch in sender.batches(actions):
            while in_flight and (
                len(in_flight) >= REQUESTS_IN_FLIGHT
                or in_flight[0][1].done()
                or any(not batch.keys().isdisjoint(earlier) for earlier, _ in in_flight)
            ):
                yield in_flight[0][1].result()
                in_flight.popleft()
            in_flight.append((batch, in_background(partial(sender.send, list(batch.values())))))
        for _, future in in_flight:
            yield future.result()
    finally:
        sender.stop()
        # Let requests under way land first: the caller may go on to remove the index, and they would recreate it.
        wait([future for _, future in in_flight], LANDING_SECONDS)


class _Sender:
    def __init__(self, connection: Connection, index: str, params: Params) -> None:
        self._connection = connection
        self._path = path(index, "_bulk")
        self._params = {**(params or {}), "filter_path": _REPLY_FIELDS}
        self._request_bytes = REQUEST_BYTES
        self._stopped = threading.Event()

    def batches(self, actions: Iterable[Action]) -> Iterator[dict[str, Action]]:
        """A request's worth at a time, by id: a retry must not overtake a later write to the same document."""
        batch: dict[str, Action] = {}
        filled = 0
        for action in actions:
            size = len(action.source or b"") + len(action.id) + _ACTION_LINE_BYTES
            if batch and (filled + size > self._request_bytes or len(batch) >= REQUEST_ACTIONS or action.id in batch):
                yield batch
                batch, filled = {}, 0
            batch[action.id] = action
            filled += size
        if batch:
            yield batch

    def send(self, actions: list[Action]) -> Receipt:
        receipt = Receipt()
        self._deliver(_with_usable_ids(actions, receipt), receipt)
        return receipt

    def stop(self) -> None:
        self._stopped.set()

    def _deliver(self, actions: list[Action], receipt: Receipt, resent: bool = False) -> None:
        backoff = Backoff(self._stopped.wait)
        while actions:
            if self._stopped.is_set():
                raise CancelledError
            body = b"".join(_lines(actions))
            try:
                reply = self._connection.attempt("POST", self._path, body, self._params)
            except (NoReplyError, RefusedError) as error:
                if isinstance(error, RefusedError) and _is_too_large(error, len(actions), len(body)):
                    return self._deliver_halves(actions, receipt, resent, len(body))
                if not self._connection.wait_out(error, backoff):
                    raise
                resent |= not (isinstance(error, RefusedError) and error.status == 429)
                continue
            waiting = self._settle(actions, reply, receipt, resent)
            if len(waiting) < len(actions):
                backoff.reset()
            if waiting and not self._connection.wait_out(waiting[0][1], backoff):
                raise waiting[0][1]
            resent |= any(error.status != 429 for _, error in waiting)
            actions = [action for action, _ in waiting]
        return None

    def _deliver_halves(self, actions: list[Action], receipt: Receipt, resent: bool, size: int) -> None:
        if len(actions) == 1:
            reason = f"at {size:,} bytes it is larger than the engine, or a proxy before it, accepts"
            receipt.failures.append(Failure(actions[0], 413, "too_large", reason))
            return
        self._request_bytes = min(self._request_bytes, size // 2)
        middle = len(actions) // 2
        self._deliver(actions[:middle], receipt, resent)
        self._deliver(actions[middle:], receipt, resent)

    def _settle(
        self, actions: list[Action], reply: Any, receipt: Receipt, resent: bool
    ) -> list[tuple[Action, RefusedError]]:
        """Enter each action's outcome in `receipt`, and return those that are worth sending again."""
        items = reply.get("items", ())
        if len(items) != len(actions):
            raise EngineError(
                f"{self._connection.url} acknowledged {len(items)} of {len(actions)} writes. "
                "Check that the URL is the engine's own."
            )
        waiting = []
        for action, item in zip(actions, items, strict=True):
            outcome = item[action.op]
            if outcome.get("result") == "noop" and action.op != "update":
                receipt.failures.append(Failure(action, outcome["status"], "dropped", "an ingest pipeline dropped it"))
                continue
            if "error" not in outcome:
                receipt.done += 1
                continue
            error = refusal(self._connection.url, outcome["status"], outcome["error"])
            if error.is_passing:
                waiting.append((action, error))
            elif error.status in (401, 403, 429) or error.kind.startswith(("index_not_found", "index_closed")):
                raise error
            else:
                receipt.failures.append(Failure(action, error.status, error.kind, error.reason, resent))
        return waiting


def _is_too_large(error: RefusedError, actions: int, size: int) -> bool:
    """Besides 413, an engine that is short of memory refuses a large request but may take its halves."""
    return error.status == 413 or (error.kind == "circuit_breaking_exception" and actions > 1 and size > 1 << 20)


def _with_usable_ids(actions: list[Action], receipt: Receipt) -> list[Action]:
    """Fail an action with an impossible id here, since the engine would refuse its whole request."""
    usable = []
    for action in actions:
        try:
            size = len(action.id.encode())
        except UnicodeEncodeError:
            size = 0
        if 0 < size <= LONGEST_ID:
            usable.append(action)
        else:
            receipt.failures.append(
                Failure(action, 400, "invalid_id", f"an id must be 1 to {LONGEST_ID} bytes of text")
            )
    return usable


def _lines(actions: list[Action]) -> Iterator[bytes]:
    for id, source, op, options, _ in actions:
        yield orjson.dumps({op: {"_id": id, **(options or {})}}, option=orjson.OPT_APPEND_NEWLINE)
        if source is not None:
            yield source
            yield b"\n"
