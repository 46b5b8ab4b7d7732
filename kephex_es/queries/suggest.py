"""Completing a keyphrase from the start of any of its words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from kephex_es import languages
from kephex_es.queries import counting
from kephex_es.queries.results import Facet
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import Target

LONGEST_PREFIX = 60
"""Later characters are ignored, which keeps the pattern within what an engine accepts."""

_GAP = "[ \\-‐‑–'’/]"
_GAPS = re.compile(r"[\s\-‐‑–'’/]+")
_LONGEST_PATTERN = 1_000
_ACCENTED = ("À-ž", "Ơ-ư", "Ș-ț", "Ά-ώ", "Ё", "ё", "Ạ-ỹ")
"""The stretches of Unicode that today's Latin, Greek and Cyrillic alphabets draw on."""
_UNDIVIDED = dict(zip("øđħıłŧ", "odhilt", strict=True))
"""Unicode does not split these into a letter and a mark."""


def suggest(target: Target, selection: Selection, prefix: str, size: int) -> list[Facet]:
    typed = unicodedata.normalize("NFKC", prefix).strip()[:LONGEST_PREFIX]
    if not typed:
        return counting.frequent(target, selection.query(), size, {}).facets
    pattern = _pattern(typed, target.languages, loosely=True)
    if len(pattern) > _LONGEST_PATTERN:
        pattern = _pattern(typed, [], loosely=False)
    return counting.frequent(target, selection.query(), size, {}, include=pattern).facets


def _pattern(typed: str, codes: Iterable[str], loosely: bool) -> str:
    """A Lucene regular expression. A word that was typed in the plural also finds its singular."""
    *whole, last = _GAPS.split(typed)
    parts = []
    for word in whole:
        forms = sorted({word.lower(), *languages.identities(word, codes)})
        parts.append(f"({'|'.join(_spelt(form, loosely) for form in forms)}){_GAP}")
    singulars = sorted(languages.identities(last, codes) - {last.lower(), ""})
    endings = [f"{_spelt(last, loosely)}.*", *(f"{_spelt(form, loosely)}({_GAP}.*)?" for form in singulars)]
    return f"(.*{_GAP})?{''.join(parts)}({'|'.join(endings)})"


def _spelt(word: str, loosely: bool) -> str:
    """`word` in any case and, `loosely`, with any accents."""
    classes = []
    for letter in word:
        forms = {letter, letter.lower(), letter.upper()}
        members = sorted(form if form.isalpha() else f"\\{form}" for form in forms if len(form) == 1)
        classes.append(f"[{''.join(members)}{_accented().get(letter.lower(), '') if loosely else ''}]")
    return "".join(classes)


@cache
def _accented() -> dict[str, str]:
    """For each plain letter, its accented forms as the ranges of a character class."""
    forms: dict[str, str] = {}
    for stretch in _ACCENTED:
        for plain, run in groupby(map(chr, range(ord(stretch[0]), ord(stretch[-1]) + 1)), _plain):
            if accented := [letter for letter in run if letter.isalpha() and letter.lower() != plain]:
                forms[plain] = forms.get(plain, "") + accented[0] + (f"-{accented[-1]}" if accented[1:] else "")
    return forms


def _plain(letter: str) -> str:
    return _UNDIVIDED.get(letter.lower()) or unicodedata.normalize("NFD", letter)[0].lower()
