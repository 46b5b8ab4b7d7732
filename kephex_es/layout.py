"""Where everything is stored in an index: what writers and queries agree on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import quote, unquote

from kephex_es.dotted import joined_text
from kephex_es.engine import Connection, path
from kephex_es.errors import KephexError, NotFoundError
from kephex_es.metadata import KINDS, Kind, native_columns
from kephex_es.settings import Settings

FORMAT = 1

ID = "kephex.id"
LANGUAGE = "kephex.language"
PHRASES = "kephex.phrases"
KEYS = "kephex.keys"
ACRONYMS = "kephex.acronyms"
"""Objects with the `short` form of a joined acronym, as `ACRONYM` is searched for, and the `key` that it stands for."""
ACRONYM = f"{ACRONYMS}.short"
WEIGHTS = "kephex.weights"
TERMS = "kephex.terms"
NEIGHBOUR = "~"
"""Starts the tokens of `TERMS` that are PMI neighbours of a document's words, and not its own."""
THEME = "^"
"""Starts those that name its themes."""
SKETCH = "kephex.sketch"
SKETCH_BITS = 256
TITLE = "kephex.title"
TEXT = "kephex.text"
OVERFLOW = "kephex.overflow"
DIGEST = "kephex.digest"

_TEXT_TYPES = ("text", "match_only_text", "search_as_you_type", "annotated_text")


class NotIndexedError(KephexError):
    """The name belongs to an index that kephex-es has neither made nor enriched."""


def escape(key: str) -> str:
    """`key` as one step of a field path, where a dot would descend and a star would match other fields."""
    step = key.replace("%", "%25").replace(".", "%2E").replace("*", "%2A")
    return step if step == step.strip() else re.sub(r"\s", lambda space: quote(space[0]), step)


def escape_all(keys: list[str]) -> list[str]:
    """Quicker than one by one, since few need it."""
    joined = "".join(keys)
    return keys if escape(joined) == joined and list(map(str.strip, keys)) == keys else list(map(escape, keys))


def unescape(step: str) -> str:
    return unquote(step)


def no_such_index(name: str) -> NotFoundError:
    return NotFoundError(f"There is no index {name!r}. Make it with: kephex index FILE --index {name}")


def state_index(name: str) -> str:
    """The hidden index that holds the corpus model and the writer's lock."""
    return f"{name}.kephex"


@dataclass(frozen=True)
class Layout:
    """One index, as its mapping describes it."""

    index: str
    """The concrete index behind the name."""
    mapping: dict[str, Any]

    @classmethod
    def read(cls, connection: Connection, name: str, any_index: bool = False) -> Self:
        """Describe the index called `name`, with one request. It must be known to us, unless `any_index` will do."""
        try:
            found = connection.request("GET", path(name, "_mapping"))
        except NotFoundError:
            raise no_such_index(name) from None
        if len(found) != 1:
            raise KephexError(f"{name!r} stands for {len(found)} indices ({', '.join(sorted(found))}). Name one.")
        [(index, described)] = found.items()
        layout = cls(index, described["mappings"])
        if not (layout.is_known or any_index):
            if DIGEST in layout.mapped:
                raise NotIndexedError(
                    f"The index {name!r} has keyphrases, but no settings in its mapping's _meta, which any update of "
                    "_meta replaces. Put its 'kephex' key back; or, if the index is your own, run kephex enrich again."
                )
            raise NotIndexedError(
                f"The index {name!r} was not made by kephex-es. Choose another name, "
                f"or add keyphrases to it in place with: kephex enrich --index {name}"
            )
        if layout.is_known and layout.meta["format"] > FORMAT:
            raise KephexError(
                f"The index {name!r} is stored in format {layout.meta['format']}, and this release of kephex-es "
                f"reads up to format {FORMAT}. Upgrade kephex-es."
            )
        return layout

    @property
    def is_known(self) -> bool:
        """Whether kephex-es has made or enriched the index."""
        return "kephex" in self.mapping.get("_meta", {})

    @property
    def meta(self) -> dict[str, Any]:
        return self.mapping["_meta"]["kephex"]

    @property
    def enriched(self) -> bool:
        """Whether the index is the user's own, whose text and metadata are searched where they lie."""
        return self.meta["enriched"]

    @property
    def name(self) -> str:
        """The name that writers use, which the state index is named after."""
        return self.index if self.enriched else self.meta["name"]

    @property
    def model(self) -> str:
        """The id of the corpus model in the state index."""
        return self.meta["model"]

    @cached_property
    def settings(self) -> Settings:
        return Settings.from_json(self.meta["settings"])

    @property
    def languages(self) -> list[str]:
        """The languages of the documents written so far, the commonest of the first load first."""
        return self.meta["languages"]

    @property
    def weights_type(self) -> str:
        return self._added["weights"]["type"]

    @property
    def title_field(self) -> str | None:
        """The field to search for titles alone."""
        return next((field for field in self.meta["title_fields"] if self.enriched or field in self.analysed), None)

    @property
    def text_fields(self) -> list[str]:
        """The fields to search for titles and text."""
        if self.enriched:
            return [*self.meta["title_fields"], *self.meta["text_fields"]]
        return [*self.analysed, *(f"{TEXT}.{language}" for language in self.copied_languages)]

    @property
    def analysed(self) -> dict[str, str]:
        """The user's fields that we have mapped as text, each with the language of its analyzer."""
        return self.meta["analysed"]

    @property
    def copied_languages(self) -> list[str]:
        """The languages that have a field under `TEXT`, for the text that no field in `analysed` suits."""
        return list(self._added.get("text", {}).get("properties", {}))

    @cached_property
    def columns(self) -> dict[str, dict[Kind, str]]:
        """For each of the user's fields, the mapped fields that hold its values of each kind."""
        if self.enriched:
            own = native_columns(self.mapping)
            return own | {alias: own[field] for alias, field in self.aliases.items() if field in own}
        columns: dict[str, dict[Kind, str]] = {}
        for kind in KINDS:
            for step in self._added.get(kind, {}).get("properties", {}):
                columns.setdefault(unescape(step), {})[kind] = f"kephex.{kind}.{step}"
        return columns

    @property
    def overflows(self) -> bool:
        """Whether some fields have no column, and are held as ``name=value`` terms in `OVERFLOW`."""
        return "overflow" in self._added

    @property
    def title_sources(self) -> list[str]:
        """The `_source` paths that `title_of` needs."""
        return self.meta["title_fields"] if self.enriched else [TITLE]

    @property
    def text_sources(self) -> list[str]:
        """The `_source` paths that `text_of` needs."""
        return ["kephex.text_fields", "kephex.moved", *self.meta["text_fields"]]

    def title_of(self, source: dict[str, Any]) -> str:
        """In the user's own index, a document may have been added or edited since it was enriched."""
        return _joined(source, self.title_sources) if self.enriched else source.get("kephex", {}).get("title", "")

    def text_of(self, source: dict[str, Any]) -> str:
        """The text that is analysed, joined from the user's own fields."""
        return _joined(source, (self.meta if self.enriched else source.get("kephex", {})).get("text_fields", ()))

    @cached_property
    def mapped(self) -> dict[str, dict[str, Any]]:
        """Each object, field and sub-field of the mapping, by its dotted path."""
        return dict(_mapped(self.mapping))

    @property
    def aliases(self) -> dict[str, str]:
        """Each field alias, with the path that it stands for."""
        return {name: field["path"] for name, field in self.mapped.items() if field.get("type") == "alias"}

    def can_count(self, field: str) -> bool:
        """Whether all the `columns` of one of the user's fields have doc values."""
        return all(self.mapped[column].get("doc_values") is not False for column in self.columns[field].values())

    def words_of(self, field: str) -> str | None:
        """Where the engine holds the words of `field`, if anywhere: in the field itself or in a sub-field."""
        for name in (field, *(f"{field}.{step}" for step in self.mapped.get(field, {}).get("fields", ()))):
            mapped = self.mapped.get(name, {})
            if mapped.get("type") in _TEXT_TYPES and mapped.get("index") is not False:
                return name
        return None

    @cached_property
    def nests(self) -> dict[str | None, list[str]]:
        """The fields to search for `text_fields`, by their innermost ``nested`` object."""
        nested = [name for name, field in self.mapped.items() if field.get("type") == "nested"]
        nests: dict[str | None, list[str]] = {}
        for field in (self.words_of(field) or field for field in self.text_fields):
            holder = max((name for name in nested if field.startswith(f"{name}.")), key=len, default=None)
            nests.setdefault(holder, []).append(field)
        return nests

    @cached_property
    def has_text_apart(self) -> bool:
        """Whether no one clause searches all of `text_fields`: they have different analyzers, or `nests`."""
        if not self.enriched:
            return False
        analyzers = {self.mapped.get(field, {}).get("analyzer") for fields in self.nests.values() for field in fields}
        return len(analyzers) > 1 or len(self.nests) > 1

    @property
    def _added(self) -> dict[str, Any]:
        return self.mapping["properties"]["kephex"]["properties"]


def _mapped(holder: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for step, field in (holder.get("properties") or holder.get("fields", {})).items():
        yield prefix + step, field
        yield from _mapped(field, f"{prefix}{step}.")


def is_annotated(source: dict[str, Any]) -> bool:
    """Whether `source` has a ``kephex`` field, and it is ours."""
    return isinstance(source.get("kephex"), dict) and source["kephex"].keys() >= {"digest", "keys"}


def _joined(source: dict[str, Any], paths: list[str]) -> str:
    return joined_text(fields_of(source), paths)


def fields_of(source: dict[str, Any]) -> dict[str, Any]:
    """The user's own fields as they came, with those that the engine would have refused put back."""
    return {key: value for key, value in source.items() if key != "kephex"} | source.get("kephex", {}).get("moved", {})
