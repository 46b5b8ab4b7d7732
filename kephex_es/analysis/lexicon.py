"""What a language's shipped model knows about words: the tagger's weights, and each known word's habits."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from kephex_es import languages
from kephex_es.analysis.folder import Folder
from kephex_es.analysis.kernels import Array, look_up, table_of
from kephex_es.analysis.strings import Strings

STOP, ACRONYM, LINK, ARTICLE, ABBREVIATION, VAGUE, FILLER, EPONYM, BYLINE, COMPOUNDING, GOVERNING = (
    1 << bit for bit in range(11)
)
_LISTS = {
    "stop": STOP,
    "acronym": ACRONYM,
    "link": LINK,
    "article": ARTICLE,
    "compounding": COMPOUNDING,
    "governing": GOVERNING,
    "abbreviation": ABBREVIATION,
    "vague": VAGUE,
    "filler": FILLER,
    "eponym": EPONYM,
    "byline": BYLINE,
}

UNKNOWN_CASE, USUALLY_LOWER, USUALLY_CAPITAL, USUALLY_UPPER = range(4)

ENTRY = np.dtype([("zipf", "u1"), ("case", "u1"), ("tags", "u2"), ("family", "u2")])
"""Ten times the Zipf frequency; the usual case; a bit for each usual tag; which related forms exist."""


@dataclass(frozen=True)
class Lexicon:
    language: languages.Language
    texts: Strings
    """The known words, in lower case."""
    entries: Array
    """One for each known word, and a last one of zeros for all others."""
    weights: Array
    """The tagger's; empty for a language that has none."""

    def save(self, path: Path) -> None:
        texts = np.frombuffer(self.texts.joined().encode(), np.uint8)
        np.savez_compressed(path, texts=texts, entries=self.entries, weights=self.weights)

    @classmethod
    def read(cls, language: languages.Language, path: Path) -> Self:
        with np.load(path) as stored:
            texts = Strings.split(stored["texts"].tobytes().decode())
            return cls(language, texts, stored["entries"], stored["weights"])

    def rows(self, hashes: Array) -> Array:
        """Where in `entries` the lower-case words with these hashes are."""
        return look_up(*self._known, hashes)

    def zipf(self, hashes: Array) -> Array:
        return self.entries["zipf"][self.rows(hashes)]

    def listed(self, hashes: Array) -> Array:
        """A bit for each of the language's word lists that holds the word."""
        table, positions, bits = self._lists
        return bits[look_up(table, positions, hashes)]

    @cached_property
    def fold(self) -> Folder:
        return Folder(self.language.folding)

    @cached_property
    def packed(self) -> Array:
        """The weights as bytes, so that more of them stay in the processor's cache."""
        return self.weights.astype(np.int8)

    @cached_property
    def attached(self) -> Array:
        """A table of the words that keep their full stop or apostrophe."""
        lists = self.language.lists
        return table_of(Strings.of(lists.get("abbreviation", []) + lists.get("elision", [])).hashes())[0]

    @cached_property
    def _known(self) -> tuple[Array, Array]:
        return table_of(self.texts.hashes())

    @cached_property
    def _lists(self) -> tuple[Array, Array, Array]:
        bits: dict[str, int] = {}
        for name, bit in _LISTS.items():
            for word in self.language.lists.get(name, ()):
                form = self.language.fold(word) if name in ("vague", "filler") else word
                bits[form] = bits.get(form, 0) | bit
        return *table_of(Strings.of(bits).hashes()), np.array([*bits.values(), 0], np.uint16)


@cache
def load(code: str) -> Lexicon:
    language = languages.load(code)
    if language.entry.wordfreq:
        return Lexicon.read(language, language.model_file)
    return Lexicon(language, Strings.of([]), np.zeros(1, ENTRY), np.zeros((0, 0), np.int16))
