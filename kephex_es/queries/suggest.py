"""Completing a keyphrase from the start of any of its words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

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
        forms = {letter, letter.lower(), letter.upper(), *(_accented().get(letter.lower(), "") if loosely else "")}
        members = sorted(form if form.isalpha() else f"\\{form}" for form in forms if len(form) == 1)
        classes.append(f"[{''.join(members)}]")
    return "".join(classes)


@cache
def _accented() -> dict[str, str]:
    """For each plain letter, its accented forms in Latin-1."""
    forms: dict[str, str] = {}
    for letter in filter(str.isalpha, map(chr, range(0xC0, 0x100))):
        plain = unicodedata.normalize("NFD", letter)[0].lower()
        forms[plain] = forms.get(plain, "") + letter
    return forms
