"""What is known about each language, as data, and the identity that all forms of a phrase share.

Queries need identities too, so this package is plain Python and loads no numerical library.
"""

from collections.abc import Iterable

from kephex_es.languages.catalogue import ANALYZERS, TAGGED, check_code, summary
from kephex_es.languages.language import Language, load

__all__ = ["ANALYZERS", "TAGGED", "Language", "check_code", "identities", "identity", "load", "summary", "words"]


def identity(phrase: str, language: str) -> str:
    """The form that `phrase` shares with its variants in case, inflection, hyphens and possessives."""
    return " ".join(words(phrase, language))


def identities(phrase: str, languages: Iterable[str]) -> set[str]:
    """The identities that `phrase` may have in a collection written in `languages`."""
    return {identity(phrase, language) for language in languages}


def words(text: str, language: str) -> list[str]:
    """The folded words of `text`."""
    return " ".join(map(load(language).fold, text.split())).split()
