"""One language's facts, read from its files in `data/`."""

import tomllib
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from kephex_es.languages.catalogue import CATALOGUE, DATA, entry
from kephex_es.languages.folding import Folding, read_forms


class Language:
    """The word lists, phrase shapes and inflections of one language; `docs/languages.md` explains each."""

    def __init__(self, code: str, facts: dict[str, Any]) -> None:
        self.code = code
        self.entry = entry(code)
        self.facts = facts
        self.stemmer: str | None = facts.get("stemmer")
        self.family_endings: list[str] = facts.get("family_endings", [])
        self.phrases: dict[str, Any] = facts.get("phrases", {})
        self.lists: dict[str, list[str]] = {name: text.split() for name, text in facts.get("words", {}).items()}
        self.forms_file, self.model_file = DATA / f"{code}.forms.gz", DATA / f"{code}.npz"

    @cached_property
    def folding(self) -> Folding:
        rules = self.facts.get("folding", {})
        learnt = read_forms(self.forms_file) if "likely" in rules else {}
        return Folding(rules, self.lists.get("elision", ()), learnt)

    @property
    def fold(self) -> Callable[[str], str]:
        return self.folding.remembered


@cache
def load(code: str) -> Language:
    """The language with this ISO 639-1 code. One without a file has no word lists, and folds only case and hyphens."""
    path = DATA / f"{code}.toml"
    return Language(code, tomllib.loads(path.read_text("utf-8")) if code in CATALOGUE and path.exists() else {})
