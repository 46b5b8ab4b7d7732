"""The indices behind a name. Readers see one generation while the next is filled."""

from contextlib import suppress
from typing import Any

from kephex_es.engine import Connection, path
from kephex_es.errors import EngineError, NotFoundError
from kephex_es.indexing.creation import create_index
from kephex_es.indexing.mapping import documents_body
from kephex_es.layout import Layout, state_index
from kephex_es.settings import Settings
from kephex_es.store import new_model

SHARDS = "index.number_of_shards"
_KEPT = (
    SHARDS,
    "index.analysis.",
    "index.auto_expand_replicas",
    "index.mapping.total_fields.",
    "index.max_",
    "index.number_of_replicas",
    "index.query.",
    "index.similarity.",
)


def create(connection: Connection, name: str, settings: Settings, shards: int | None, live: Layout | None) -> Layout:
    """An empty generation. The first takes the name at once; a successor to `live` waits for `swap`."""
    model = new_model(connection, name)
    index = f"{state_index(name)}.{model}"
    meta = {"name": name, "model": model, "enriched": False, "replaces": live and live.index}
    body = documents_body(connection.dialect.weights_type, settings, **meta)
    if live:
        _inherit(connection, live, body)
    else:
        body["aliases"] = {name: {}}
    if shards is not None:
        body["settings"][SHARDS] = shards
    create_index(connection, index, body)
    return Layout.read(connection, index)


def swap(connection: Connection, old: Layout, new: Layout) -> None:
    """Move every alias of `old`, the user's own included, to `new` in one step."""
    actions: list[dict[str, Any]] = []
    for alias, definition in connection.request("GET", path(old.index, "_alias"))[old.index]["aliases"].items():
        actions.append({"remove": {"index": old.index, "alias": alias}})
        actions.append({"add": {"index": new.index, "alias": alias, **definition}})
    with suppress(NotFoundError):  # sent again after a lost reply, it finds nothing to remove
        connection.request("POST", "/_aliases", {"actions": actions})
    if Layout.read(connection, new.name).index != new.index:
        raise EngineError(f"The engine did not move the alias {new.name!r} to {new.index!r}. Run this again.")


def existing(connection: Connection, name: str) -> list[Layout]:
    """Every generation of `name`, live or not."""
    found = connection.request("GET", path(f"{state_index(name)}.*", "_mapping"))
    layouts = [Layout(index, described["mappings"]) for index, described in found.items()]
    return [layout for layout in layouts if layout.is_known and is_of(layout, name)]


def is_of(layout: Layout, name: str) -> bool:
    """Whether `layout` is a generation of `name`, and not a copy that somebody made of one."""
    return layout.index == f"{state_index(name)}.{layout.model}"


def is_spent(generation: Layout, live: Layout) -> bool:
    """Whether `generation` was replaced by `live`, or was to replace it and never did."""
    return live.meta.get("replaces") == generation.index or generation.meta.get("replaces") == live.index


def remove(connection: Connection, index: str) -> None:
    with suppress(NotFoundError):
        connection.request("DELETE", path(index))


def kept_settings(connection: Connection, live: Layout) -> dict[str, Any]:
    """The engine settings that pass from one generation to the next."""
    settings = connection.request("GET", path(live.index, "_settings"), params={"flat_settings": True})
    return {key: value for key, value in settings[live.index]["settings"].items() if key.startswith(_KEPT)}


def _inherit(connection: Connection, live: Layout, body: dict[str, Any]) -> None:
    """Carry over the number of shards, and the fields and analyzers that the user has added or added to."""
    mapped = live.mapping["properties"]
    targets = live.aliases.values()
    amended = {
        name: language
        for name, language in live.analysed.items()
        if name in targets or mapped[name].keys() - {"type", "analyzer"}
    }
    ours = {"kephex", *live.analysed} - amended.keys()
    body["mappings"]["properties"] |= {name: field for name, field in mapped.items() if name not in ours}
    for target in (target for target in targets if target.startswith("kephex.")):  # an alias needs its field at once
        *objects, last = target.split(".")
        holder = body["mappings"]
        for step in objects:
            holder = holder.setdefault("properties", {}).setdefault(step, {})
        holder.setdefault("properties", {}).setdefault(last, live.mapped[target])
    body["mappings"]["_meta"]["kephex"]["analysed"] = amended
    body["mappings"]["_meta"] = live.mapping["_meta"] | body["mappings"]["_meta"]
    body["mappings"] |= {key: value for key, value in live.mapping.items() if key == "runtime"}
    body["settings"] |= kept_settings(connection, live)
