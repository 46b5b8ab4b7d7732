"""One language's facts, read from its file in `data/`."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")

ANALYZERS = {"en": "english"}
"""The languages that have a tagger, with the engine's text analyzer for each."""

_IGNORED = re.compile(r"['’]s$|[\u00ad\u200b\u2060\ufeff]")
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}|(?:[^\W\d_]\.)+[^\W\d_]")
_JOINERS = re.compile(r"[-‐‑–'’\s]+")


class Language:
    """The word lists, phrase shapes and inflections of one language; `data/en.toml` explains each."""

    def __init__(self, code: str, facts: dict[str, Any]) -> None:
        self.code = code
        self.name: str = facts.get("name", code)
        self.stemmer: str | None = facts.get("stemmer")
        self.family_endings: list[str] = facts.get("family_endings", [])
        self.phrases: dict[str, Any] = facts.get("phrases", {})
        self.lists: dict[str, list[str]] = {name: text.split() for name, text in facts.get("words", {}).items()}
        folding = facts.get("folding", {})
        self._shortest: int = folding.get("shortest", 0)
        self._endings: dict[str, str] = folding.get("endings", {})
        self._last_letters = {ending[-1] for ending in self._endings}
        self._ending_sizes = sorted({len(ending) for ending in self._endings}, reverse=True)
        self._irregular = {
            form: base or form
            for form, _, base in (entry.partition(":") for entry in folding.get("irregular", "").split())
        }
        self.fold: Callable[[str], str] = lru_cache(1 << 18)(self._fold)
        """A word without its case, inflection and possessive; the parts of a compound, with spaces between."""

    def _fold(self, word: str) -> str:
        if word.isascii() and word.isalnum():
            return self._uninflect(word.lower())
        word = _IGNORED.sub("", unicodedata.normalize("NFKC", word).casefold())
        if _INITIALS.fullmatch(word):
            word = word.replace(".", "")
        return " ".join([self._uninflect(part) for part in _JOINERS.split(word) if part])

    def _uninflect(self, word: str) -> str:
        if word in self._irregular:
            return self._irregular[word]
        if word[-1] in self._last_letters and len(word) >= self._shortest and word.isalpha():
            for size in self._ending_sizes:
                if size < len(word) and word[-size:] in self._endings:
                    return word[:-size] + self._endings[word[-size:]]
        return word


@cache
def load(code: str) -> Language:
    """The language with this ISO 639-1 code. One without a file has no word lists, and folds only case and hyphens."""
    return Language(code, tomllib.loads((DATA / f"{code}.toml").read_text("utf-8")) if code in ANALYZERS else {})
