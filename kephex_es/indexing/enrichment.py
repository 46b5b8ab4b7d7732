"""Adding keyphrases in place to an index that the user already has."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from kephex_es import sources
from kephex_es.documents import Document, Reject
from kephex_es.engine import Connection, path, scroll
from kephex_es.errors import KephexError, SourceError
from kephex_es.indexing import mapping
from kephex_es.indexing.access import require_full_view
from kephex_es.indexing.creation import KEEP_VECTORS, keeps_source
from kephex_es.indexing.intake import take_in
from kephex_es.indexing.options import RunOptions
from kephex_es.indexing.results import Report
from kephex_es.indexing.run import Run
from kephex_es.indexing.steps import try_out
from kephex_es.indexing.targets import page_size
from kephex_es.indexing.user_index import UserIndex, exact_json, user_document
from kephex_es.indexing.writer import Writer, writing
from kephex_es.layout import DIGEST, KEYS, TEXT, WEIGHTS, Layout
from kephex_es.settings import Settings
from kephex_es.sources import ReadOptions
from kephex_es.store import new_model

_SAMPLE = 200
_FIRST_WITH_SPARSE_VECTORS = 8_500_001
"""Indices that Elasticsearch made before 8.11 have a lower version, and keep it through upgrades."""


def enrich(
    connection: Connection,
    name: str,
    reading: ReadOptions | None,
    settings: Settings | None,
    options: RunOptions,
    anew: bool = False,
) -> Report:
    """Rank the documents that are new or edited; or all of them, if `anew` or if the fields or the settings change."""
    layout = Layout.read(connection, name, any_index=True)
    if layout.is_known and not layout.enriched:
        raise KephexError(f"{name!r} was made by kephex-es and has keyphrases. To rank it again, use: kephex rebuild")
    engine_settings = _engine_settings(connection, layout)
    _check(name, layout, engine_settings)
    mapped_type = _mapped_weights_type(name, layout)
    require_full_view(connection, layout.index)
    hides_vectors = engine_settings.get(KEEP_VECTORS) == "true"
    is_old = 0 < int(engine_settings.get("index.version.created", 0)) < _FIRST_WITH_SPARSE_VECTORS
    weights_type = mapped_type or ("rank_features" if hides_vectors or is_old else connection.dialect.weights_type)
    if mapped_type and not layout.is_known:
        options.notify("The settings of the last run are gone from the mapping's _meta, so all is ranked anew.")
    connection.request("POST", path(layout.index, "_refresh"))
    chosen = _choose_fields(connection, name, layout, reading or ReadOptions())
    prose = [*chosen["title_fields"], *chosen["text_fields"]]
    options.notify(f"Reading {' and '.join(map(repr, prose))}.")
    for field in filterfalse(layout.words_of, prose):
        options.notify(
            f"{field!r} is not mapped as text, so a search will find its keyphrases but not its other words."
        )
    with writing(connection, layout.index) as writer:
        layout = Layout.read(connection, name, any_index=True)
        settings = settings or (layout.settings if layout.is_known else Settings())
        if anew or not layout.is_known or settings != layout.settings or layout.meta | chosen != layout.meta:
            layout = _start_model(writer, layout, settings, chosen, weights_type)
        target = UserIndex(connection, layout.model)
        with take_in(_read(connection, name, layout, hides_vectors), target, layout, options, is_empty=False) as intake:
            return replace(Run(writer, layout, intake).complete(), index=name)


def _engine_settings(connection: Connection, layout: Layout) -> dict[str, str]:
    params = {"flat_settings": True, "include_defaults": True}
    described = connection.request("GET", path(layout.index, "_settings"), params=params)[layout.index]
    return {key: str(value).lower() for key, value in (described.get("defaults", {}) | described["settings"]).items()}


def _check(name: str, layout: Layout, settings: dict[str, str]) -> None:
    """Refuse an index whose documents cannot be written back as they are."""
    source = layout.mapping.get("_source", {})
    obstacles = {
        "it does not keep all of each document in _source": not keeps_source(layout.mapping),
        "its _source is rebuilt from the indexed values, not kept as it came": (
            source.get("mode", settings.get("index.mapping.source.mode", "stored")) != "stored"
            or settings.get("index.derived_source.enabled") == "true"
        ),
        "it is part of a data stream": "_data_stream_timestamp" in layout.mapping,
        "its final pipeline would process each document again": settings.get("index.final_pipeline", "_none")
        != "_none",
        "its mapping is disabled": layout.mapping.get("enabled") is False,
        "its mapping takes no objects": layout.mapping.get("subobjects") is False,
    }
    for obstacle in (obstacle for obstacle, applies in obstacles.items() if applies):
        raise _refusal(name, obstacle)


def _mapped_weights_type(name: str, layout: Layout) -> str | None:
    """What an earlier run mapped. That outlasts our ``_meta``, which any update of the user's own replaces."""
    if "kephex" not in layout.mapped:
        return None
    if not layout.mapped.keys() >= {DIGEST, KEYS, WEIGHTS}:
        raise _refusal(name, "it has a field of its own called 'kephex'")
    if layout.mapped[WEIGHTS].get("type") not in ("rank_features", "sparse_vector"):
        advice = 'Copy it by _reindex with "_source": {"excludes": ["kephex"]}, and enrich the copy'
        raise _refusal(name, "it holds keyphrases that were copied without their mapping", advice)
    if TEXT in layout.mapped:
        raise _refusal(name, "it was made by kephex-es, and has lost the _meta of its mapping")
    return layout.weights_type


def _refusal(
    name: str, obstacle: str, advice: str = "Load the documents into a new index with: kephex index"
) -> KephexError:
    return KephexError(f"Cannot enrich {name!r} in place: {obstacle}. {advice}")


def _choose_fields(connection: Connection, name: str, layout: Layout, reading: ReadOptions) -> dict[str, list[str]]:
    """The fields that were named, or else those of the last run, or else the usual ones that a sample has."""
    if layout.is_known:
        if not (reading.title_field or reading.text_fields):
            return {key: layout.meta[key] for key in ("title_fields", "text_fields")}
        title = None if layout.title_field in reading.text_fields else layout.title_field
        texts = tuple(field for field in layout.meta["text_fields"] if field != reading.title_field)
        reading = ReadOptions(title_field=reading.title_field or title, text_fields=reading.text_fields or texts)
    sample = _sample(connection, name, reading)
    read = sources.read(sample, ReadOptions(title_field=reading.title_field, text_fields=reading.text_fields))
    try:
        documents = [document for document in read if isinstance(document, Document)]
    except SourceError as error:
        raise SourceError(f"Cannot enrich {name!r}. {error}") from None
    titles = Counter(document.title_field for document in documents if document.title_field)
    used = dict.fromkeys(field for document in documents for field in document.text_fields)
    return {"title_fields": mapping.commonest_first(titles)[:1], "text_fields": list(used)}


def _sample(connection: Connection, name: str, reading: ReadOptions) -> list[dict[str, Any]]:
    """Some of the documents, and first those that have the named fields."""
    named = [{"exists": {"field": field}} for field in filter(None, (reading.title_field, *reading.text_fields))]
    search = {
        "query": {"bool": {"must": {"match_all": {}}, "should": named}},
        "size": min(_SAMPLE, page_size(connection, name)),
    }
    hits = connection.request("POST", path(name, "_search"), search)["hits"]["hits"]
    if not hits:
        raise KephexError(f"The index {name!r} has no documents to enrich.")
    return [{key: value for key, value in hit["_source"].items() if key != "kephex"} for hit in hits]


def _start_model(
    writer: Writer, layout: Layout, settings: Settings, chosen: dict[str, list[str]], weights_type: str
) -> Layout:
    """Map our fields and begin an empty model, which leaves every document out of date."""
    try_out(settings)
    model = new_model(writer.connection, writer.name)
    ours = mapping.documents_body(weights_type, settings, model=model, enriched=True, **chosen)["mappings"]
    return mapping.amend(writer.connection, layout, ours["_meta"]["kephex"], ours["properties"])


def _read(connection: Connection, name: str, layout: Layout, hides_vectors: bool) -> Iterator[Document | Reject]:
    search = {"seq_no_primary_term": True, "_source": {"exclude_vectors": False} if hides_vectors else True}
    for page in scroll(connection, name, search, page_size(connection, name), loads=exact_json):
        yield from (user_document(layout, hit) for hit in page)
