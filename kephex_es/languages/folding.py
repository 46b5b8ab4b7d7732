"""Reducing a word to the form that its variants share."""

import gzip
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from kephex_es.languages.catalogue import CATALOGUE

UNSPACED = "".join(
    f"{chr(first)}-{chr(last)}" for entry in CATALOGUE.values() if entry.unspaced for first, last in entry.ranges()
)
"""The scripts that are written without spaces, as the inside of a character class."""
FIRST_UNSPACED = min(UNSPACED.replace("-", ""))

_IGNORED = re.compile(r"['’]s$|[\u00ad\u200b\u2060\ufeff]|(?<=i)\u0307")
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}|(?:[^\W\d_]\.)+[^\W\d_]")
_PLAIN = re.compile(r"[\w-]+|[\d.,]+")
_JOINERS = re.compile(r"[-‐‑–'’\s]+")
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 5, 3


class Folding:
    """The `[folding]` table of a language's file, and the forms that training found its endings to get wrong."""

    def __init__(self, facts: Mapping[str, Any], elisions: Iterable[str], learnt: Mapping[str, str]) -> None:
        self._shortest: int = facts.get("shortest", 0)
        self._compounds: bool = facts.get("compounds", False)
        self._endings = {ending: base for group, base in facts.get("endings", {}).items() for ending in group.split()}
        self._ending_sizes = {
            tail: sorted({len(ending) for ending in self._endings if tail.endswith(ending[-2:])}, reverse=True)
            for tail in {ending[-size:] for ending in self._endings for size in (1, 2)}
        }
        """By a word's last letter or two, the lengths of the endings that it may have."""
        self._elisions = frozenset(elision.removesuffix("'") for elision in elisions)
        self.known = {**learnt, **_pairs(facts.get("irregular", ""))}
        """The base of each form that the endings would get wrong."""
        self.remembered = lru_cache(1 << 18)(self.fold)

    def fold(self, word: str) -> str:
        """A word without its case, inflection and possessive; the parts of a compound, with spaces between.

        In a script without spaces each character is a part, so that the result does not depend on a segmenter.
        """
        if word.isascii():
            return self._fold_part(word.lower())
        word = unicodedata.normalize("NFKC", word).casefold()
        if max(word, default="") >= FIRST_UNSPACED:
            parts = [self._fold_part(part) for part in re.split(f"([{UNSPACED}])", word)]
            return " ".join(filter(None, parts))
        return self._fold_part(word)

    def may_end_inflected(self, letter: str) -> bool:
        """Whether a word that ends in `letter`, and is not `known`, can have another base."""
        return self._compounds or letter in self._ending_sizes

    def _fold_part(self, word: str) -> str:
        if word.isalnum():
            return self.uninflect(word)
        if not _PLAIN.fullmatch(word):
            word = _IGNORED.sub("", word)
            elided, _, rest = word.replace("’", "'").partition("'")
            if rest and elided in self._elisions:
                return f"{self.uninflect(elided)} {self._fold_part(rest)}".rstrip()
            word = word.replace(".", "") if _INITIALS.fullmatch(word) else _JOINERS.sub("-", word)
        return " ".join(map(self.uninflect, word.replace("-", " ").split()))

    def uninflect(self, word: str) -> str:
        if word in self.known:
            return self.known[word]
        if self._compounds:
            for start in range(_SHORTEST_MODIFIER, len(word) - _SHORTEST_HEAD + 1):
                if word[start:] in self.known:
                    return word[:start] + self.known[word[start:]]
        if (sizes := self._ending_sizes.get(word[-1])) is not None and len(word) >= self._shortest and word.isalpha():
            for size in self._ending_sizes.get(word[-2:], sizes):
                if size < len(word) and word[-size:] in self._endings:
                    return word[:-size] + self._endings[word[-size:]]
        return word


def read_forms(path: Path) -> dict[str, str]:
    return _pairs(gzip.decompress(path.read_bytes()).decode())


def write_forms(path: Path, forms: Mapping[str, str]) -> None:
    lines = [form if form == base else f"{form}:{base}" for form, base in sorted(forms.items())]
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def _pairs(text: str) -> dict[str, str]:
    """Entries such as "mice:mouse", and "news" for a word that is its own base."""
    return {form: base or form for form, _, base in (entry.partition(":") for entry in text.split())}
