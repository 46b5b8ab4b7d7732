"""Finding a record's id, title and text among its fields."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from kephex_es.dotted import values_at
from kephex_es.sources.options import ReadOptions

ID_NAMES = ("id", "docid", "documentid", "uuid", "guid")
TITLE_NAMES = ("title", "headline", "subject", "heading", "name")
TEXT_NAMES = (
    *("text", "body", "content", "contents", "fulltext", "bodytext", "articlebody", "article", "paragraphs"),
    *("abstract", "description", "summary", "message", "transcript", "review", "comment", "document"),
)
_INNER_NAMES = ("rendered", "value")
_ENVELOPES = (
    "source",
    "fields",
    "attributes",
    "properties",
    "data",
    "payload",
    "doc",
    "record",
    "item",
    "post",
    "page",
)


class Choice(NamedTuple):
    """The paths at which records with the same keys hold each part."""

    id: str | None
    title: str | None
    texts: tuple[str, ...]
    """The fields that the user named, or else the usual ones that are present, likeliest first."""


def choose(keys: Iterable[str], options: ReadOptions) -> Choice:
    spellings: dict[str, list[str]] = {}
    for key in sorted(keys, key=lambda key: (key != fold(key), key)):
        spellings.setdefault(fold(key), []).append(key)

    def usual(names: tuple[str, ...]) -> list[str]:
        return [key for name in names for key in spellings.get(name, ())]

    def named(path: str) -> str:
        found = spellings.get(fold(path), [path])
        return path if path in found else found[0]

    title = options.title_field and named(options.title_field)
    texts = tuple(map(named, options.text_fields) if options.text_fields else usual(TEXT_NAMES))
    return Choice(
        id=named(options.id_field) if options.id_field else next(iter(usual(ID_NAMES)), None),
        title=title or next((key for key in usual(TITLE_NAMES) if key not in texts), None),
        texts=texts if options.text_fields else tuple(key for key in texts if key != title),
    )


def fold(name: str) -> str:
    """The form that ``Full Text``, ``full_text`` and ``fullText`` share."""
    return "".join(name.replace("_", " ").replace("-", " ").split()).casefold()


def paths_in(value: Any, depth: int = 3) -> list[str]:
    """The dotted paths of a record's fields, down to `depth` levels."""
    if isinstance(value, list):
        value = next((item for item in value if item is not None), None)
    if not isinstance(value, dict) or depth == 0:
        return []
    paths = []
    for key, item in value.items():
        paths += [f"{key}.{inner}" for inner in paths_in(item, depth - 1)] or [key]
    return paths


def nested_choice(record: dict[str, Any], choice: Choice) -> Choice:
    """`choice` for a record that keeps its text further down: ``_source.body``, ``content.rendered``."""
    texts = []
    for path in paths_in(record):
        *parents, last = map(fold, path.split("."))
        names = [name for name in (*parents, last) if name in TEXT_NAMES]
        is_text = last in TEXT_NAMES or (last in _INNER_NAMES and names)
        if is_text and all(parent in TEXT_NAMES or parent in _ENVELOPES for parent in parents):
            texts.append(([TEXT_NAMES.index(name) for name in names], path))
    if not texts:
        return choice._replace(texts=())
    path = min(texts)[-1]
    parent = path.rpartition(".")[0]
    holder = next(iter(values_at(record, parent)), None)
    if isinstance(holder, dict):
        inner = choose(holder, ReadOptions())
        choice = choice._replace(
            id=choice.id or (inner.id and f"{parent}.{inner.id}"),
            title=choice.title or (inner.title and f"{parent}.{inner.title}"),
        )
    return choice._replace(texts=(path,))
