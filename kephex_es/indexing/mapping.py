"""Building mappings from the files in ``mappings/``, and growing them to suit the documents of a run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from kephex_es import metadata
from kephex_es.documents import Document
from kephex_es.engine import Connection, has_analyzer, path
from kephex_es.languages import ANALYZERS
from kephex_es.layout import FORMAT, Layout, escape
from kephex_es.metadata import Kind
from kephex_es.settings import Settings

MOST_COLUMN_NAMES = 200  # of four kinds each, which stays under the engine's 1,000 fields
MOST_ANALYSED_FIELDS = 20
_MOST_NAMES_COUNTED = 100_000
_COLUMN_TYPES: dict[Kind, str] = {"keyword": "keyword", "number": "double", "date": "date", "boolean": "boolean"}


def shipped(name: str) -> dict[str, Any]:
    """One of the files in ``mappings/``, which lies inside the package once installed and beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "mappings" if (package / "mappings").is_dir() else package.parent / "mappings"
    return orjson.loads((folder / f"{name}.json").read_bytes())


def documents_body(weights_type: str, settings: Settings, **meta: Any) -> dict[str, Any]:
    """The settings and mappings of an index without documents."""
    body = shipped("documents")
    body["mappings"]["properties"]["kephex"]["properties"]["weights"]["type"] = weights_type
    unseen: dict[str, Any] = {"languages": [], "title_fields": [], "text_fields": [], "analysed": {}}
    body["mappings"]["_meta"] = {"kephex": {"format": FORMAT, "settings": settings.to_json(), **unseen, **meta}}
    return body


@dataclass
class Census:
    """The fields and languages that some documents use, and how often."""

    languages: Counter[str] = field(default_factory=Counter)
    titles: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By field and language, as are `texts`."""
    texts: Counter[tuple[str, str]] = field(default_factory=Counter)
    values: Counter[tuple[str, Kind]] = field(default_factory=Counter)

    @classmethod
    def of(cls, documents: Sequence[Document], languages: Sequence[str]) -> Census:
        spoken = list(zip(documents, languages, strict=True))
        return cls(
            Counter(languages),
            Counter((document.title_field, language) for document, language in spoken if document.title_field),
            Counter((name, language) for document, language in spoken for name in document.text_fields),
            Counter(value[:2] for document in documents for value in filterable(document)),
        )

    def update(self, other: Census) -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))
        if len(self.values) > _MOST_NAMES_COUNTED:
            self.values = Counter(dict(self.values.most_common(_MOST_NAMES_COUNTED // 2)))


def filterable(document: Document) -> Iterable[metadata.Value]:
    return metadata.values(document.fields, skip=(document.title_field, *document.text_fields, "kephex"))


def is_plain(name: str) -> bool:
    """Whether `name` is a top-level key that can be mapped and named in a query as it is."""
    return name != "kephex" and name[:1].isalpha() and escape(name) == name and "^" not in name


def extend(connection: Connection, layout: Layout, census: Census) -> Layout:
    """Map whatever the documents of `census` need and the index lacks."""
    meta = layout.meta | {"languages": _joined(layout.languages, commonest_first(census.languages))}
    properties: dict[str, Any] = {}
    if not layout.enriched:
        meta["title_fields"] = _joined(meta["title_fields"], (name for name, _ in commonest_first(census.titles)))
        meta["text_fields"] = _joined(meta["text_fields"], (name for name, _ in commonest_first(census.texts)))
        meta["analysed"], properties = _text_fields(connection, layout, census)
        properties["kephex"]["properties"] |= _columns(layout, census.values)
    return amend(connection, layout, meta, properties)


def amend(connection: Connection, layout: Layout, meta: dict[str, Any], properties: dict[str, Any]) -> Layout:
    """Replace our part of ``_meta``, and add `properties`."""
    body = {"_meta": layout.mapping.get("_meta", {}) | {"kephex": meta}, "properties": properties}
    connection.request("PUT", path(layout.index, "_mapping"), body)
    return Layout.read(connection, layout.index)


def commonest_first(counter: Counter[Any]) -> list[Any]:
    return sorted(counter, key=lambda item: (-counter[item], item))


def _text_fields(connection: Connection, layout: Layout, census: Census) -> tuple[dict[str, str], dict[str, Any]]:
    """A field takes the analyzer of its commonest language, and each language has a field for the other cases."""
    analysed = dict(layout.analysed)
    for name, language in commonest_first(census.titles + census.texts):
        is_free = name not in analysed and name not in layout.mapping["properties"]
        if is_free and is_plain(name) and len(analysed) < MOST_ANALYSED_FIELDS:
            analysed[name] = language

    def text(language: str) -> dict[str, str]:
        analyzer = ANALYZERS.get(language, "standard")
        return {
            "type": "text",
            "analyzer": analyzer if has_analyzer(connection, analyzer, layout.index) else "standard",
        }

    copies = {language: text(language) for language in census.languages if language not in layout.copied_languages}
    properties: dict[str, Any] = {name: text(analysed[name]) for name in analysed.keys() - layout.analysed.keys()}
    return analysed, properties | {"kephex": {"properties": {"text": {"properties": copies}}}}


def _columns(layout: Layout, values: Counter[tuple[str, Kind]]) -> dict[str, Any]:
    names = set(layout.columns)
    properties: dict[str, Any] = {}
    for name, kind in commonest_first(values):
        if name in names or len(names) < MOST_COLUMN_NAMES:
            names.add(name)
            properties.setdefault(kind, {"properties": {}})["properties"][escape(name)] = {"type": _COLUMN_TYPES[kind]}
        else:
            properties["overflow"] = {"type": "keyword", "doc_values": False}
    return properties


def _joined(known: list[str], seen: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*known, *seen]))
