"""Reading an engine's "no": what happened, whether waiting may help, and what the user can do."""

from typing import Any

from kephex_es.errors import EngineError, NotFoundError

_BUSY_OR_AWAY = {429, 502, 503, 504}
_PASSING_KINDS = {
    "es_rejected_execution_exception",
    "illegal_index_shard_state_exception",
    "no_shard_available_action_exception",
    "node_closed_exception",
    "node_not_connected_exception",
    "rejected_execution_exception",
}
_LONGEST_REASON = 400


class RefusedError(EngineError):
    """The engine answered a request with an error."""

    def __init__(self, message: str, status: int = 0, kind: str = "", reason: str = "") -> None:
        super().__init__(message)
        self.status, self.kind, self.reason = status, kind, reason

    @property
    def is_passing(self) -> bool:
        """Whether the same request may succeed a little later."""
        if self.status == 500:
            return self.kind in _PASSING_KINDS
        return self.status in _BUSY_OR_AWAY and not _is_disk_full(self.reason)


class ConflictError(RefusedError):
    """The document exists already, or has changed since it was read."""


class NoReplyError(EngineError):
    """No answer came, so the request may or may not have been carried out."""


def cause(error: Any) -> tuple[str, str]:
    """The type and the one-line reason of the `error` in a reply."""
    if not isinstance(error, dict):
        return "", _one_line(error or "")
    error = (error.get("root_cause") or [error])[0]
    reasons = [error.get("reason"), (error.get("caused_by") or {}).get("reason")]
    return error.get("type", ""), _one_line(": ".join(dict.fromkeys(filter(None, reasons))))


def refusal(url: str, status: int, error: Any) -> RefusedError:
    kind, reason = cause(error)
    family = ConflictError if status == 409 else RefusedError
    return family(_explain(url, status, kind, reason or kind or "no reason given"), status, kind, reason)


def failure(url: str, status: int, error: Any, target: str = "") -> RefusedError | NotFoundError:
    if status != 404:
        return refusal(url, status, error)
    kind, reason = cause(error)
    if kind == "index_not_found_exception":
        return NotFoundError(f"There is no index {error.get('index', '')!r} at {url}. Check the name and the address.")
    return NotFoundError(f"Not found at {url}: {reason or target}.")


def not_an_engine(url: str) -> EngineError:
    return EngineError(f"{url} does not answer as Elasticsearch or OpenSearch does. Give the engine's own URL.")


def shortfall(url: str, reply: Any) -> RefusedError | NotFoundError | None:
    """The error in a successful reply to a read that covers only part of the index."""
    for entry in reply.get("responses") or reply.get("docs") or ():
        if error := entry.get("error"):
            status = 404 if cause(error)[0] == "index_not_found_exception" else entry.get("status", 500)
            return failure(url, status, error)
        if missed := shortfall(url, entry):
            return missed
    shards = reply.get("_shards", {})
    is_search = "skipped" in shards  # a refresh counts replicas too, which may well be unassigned
    if reply.get("timed_out"):
        status, kind, reason = 504, "", "the search timed out"
    elif shards.get("failures"):
        kind, reason = cause(shards["failures"][0].get("reason"))
        status = 500
    elif shards.get("failed") or (is_search and shards["successful"] < shards["total"]):
        status, kind, reason = 503, "", f"{shards['successful']} of {shards['total']} shards answered"
    else:
        return None
    message = f"The engine at {url} gave only part of an answer ({reason}). Check the cluster's health and try again."
    return RefusedError(message, status, kind, reason)


def _explain(url: str, status: int, kind: str, reason: str) -> str:
    engine = f"The engine at {url}"
    if status == 401:  # its reason may quote the credentials
        return (
            f"{engine} needs valid credentials (401). Check --api-key, or --user and --password. "
            "If KEPHEX_URL is set, credentials from the environment go to that server only."
        )
    if _is_disk_full(reason):
        return f"{engine} takes no writes because its disk is nearly full. Free some space there and run this again."
    if kind == "cluster_block_exception" and status == 403:
        return f"{engine} has blocked the index: {reason}. Lift the block and run this again."
    if status == 403:
        return f"{engine} does not allow this account to do that (403): {reason}. Grant the privilege."
    if status == 413:
        return f"{engine} refused a request as too large (413). Raise http.max_content_length, or its proxy's limit."
    if status == 429:
        return f"{engine} is too busy (429): {reason}. Run this again when it has less to do."
    if status in _BUSY_OR_AWAY:
        return f"{engine} is unavailable ({status}): {reason}. Check its health and try again."
    if status < 400:
        return f"{url} redirects elsewhere ({status}). Give the engine's own URL, not that of Kibana or a login page."
    return f"{engine} refused the request ({status}): {reason}."


def _is_disk_full(reason: str) -> bool:
    return "flood-stage" in reason


def _one_line(text: object) -> str:
    line = " ".join(str(text).split()).rstrip(".;")
    return line if len(line) <= _LONGEST_REASON else f"{line[:_LONGEST_REASON]}…"
