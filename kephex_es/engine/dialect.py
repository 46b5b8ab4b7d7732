"""The few things that Elasticsearch and OpenSearch spell differently."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from kephex_es.engine.names import path
from kephex_es.engine.refusals import RefusedError
from kephex_es.errors import EngineError

if TYPE_CHECKING:
    from kephex_es.engine.connection import Connection

Name = Literal["elasticsearch", "opensearch"]
WeightsType = Literal["sparse_vector", "rank_features"]

_OLDEST_MAJOR = {"elasticsearch": 8, "opensearch": 2}


@dataclass(frozen=True)
class Dialect:
    name: Name
    version: tuple[int, ...] = ()
    """Empty where the account may not ask, or the number means nothing."""

    @property
    def weights_type(self) -> WeightsType:
        """The field type for weighted phrases in a new mapping."""
        return "sparse_vector" if self.name == "elasticsearch" and not self._before(8, 11) else "rank_features"

    def _before(self, *version: int) -> bool:
        return bool(self.version) and self.version < version


def detect_dialect(connection: "Connection") -> Dialect:
    try:
        root = connection.request("GET", "/")
    except RefusedError as error:
        if error.status not in (403, 405):
            raise
        # An account with only index-level rights may not ask (403), but each engine words its refusal in its own way.
        # Only Elasticsearch can be built without this route (405).
        return Dialect("opensearch" if "no permissions for" in error.reason else "elasticsearch")
    about = root.get("version")
    if not isinstance(about, dict) or "lucene_version" not in about:
        raise EngineError(f"{connection.url} is not the root of an Elasticsearch or OpenSearch. Check the URL.")
    if about.get("build_flavor") == "serverless":
        return Dialect("elasticsearch")
    version = tuple(map(int, re.findall(r"\d+", about["number"])[:3]))
    if version == (7, 10, 2) and "build_flavor" not in about:  # OpenSearch, set to pose as its ancestor
        return Dialect("opensearch")
    name: Name = "opensearch" if about.get("distribution") == "opensearch" else "elasticsearch"
    if version[0] < _OLDEST_MAJOR[name]:
        raise EngineError(
            f"{connection.url} runs {name} {about['number']}. Use Elasticsearch 8 or later, or OpenSearch 2 or later."
        )
    return Dialect(name, version)


def weight_clause(weights_type: str, field: str, key: str, boost: float) -> dict[str, Any]:
    """A query that scores `boost` times the weight stored under `key`."""
    if weights_type == "sparse_vector":
        return {"term": {field: {"value": key, "boost": boost}}}
    return {"rank_feature": {"field": f"{field}.{key}", "linear": {}, "boost": boost}}


def has_analyzer(connection: "Connection", name: str, index: str | None = None) -> bool:
    """Whether the engine has this analyzer. An account that may not ask is told yes, as holds for full engines."""
    target = path(index, "_analyze") if index else "/_analyze"
    try:
        connection.request("POST", target, {"analyzer": name, "text": "a"})
    except RefusedError as error:
        if error.status not in (400, 403):
            raise
        return error.status == 403
    return True
