"""What each acronym stands for in a collection, if it stands for one thing."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kephex_es import languages
from kephex_es.analysis import lexicon
from kephex_es.analysis.analyser import word_ids
from kephex_es.analysis.kernels import Array, look_up, table_of
from kephex_es.analysis.strings import Strings
from kephex_es.corpus.counts import DOCUMENTS, Counts
from kephex_es.corpus.definitions import Acronym

AGREEMENT = 0.9
"""The share of its definitions that must agree before an acronym is taken to have one meaning."""
DEFINED_SHARE = 0.1
"""Two letters are easily reused, as "US" is, so this share of the documents that use them must define them."""

_STEM = 6


class LongForm(NamedTuple):
    identity: str
    phrase: str


class Acronyms:
    """Derived from the definitions that were counted. Threads may share it."""

    def __init__(self, counts: Counts) -> None:
        given: dict[Acronym, list[tuple[int, str, str]]] = {}
        for (language, acronym, identity, phrase), times in counts.definitions.items():
            if times > 0:
                given.setdefault((language, acronym), []).append((times, identity, phrase))
        self.meanings = {acronym: _agreed(definitions) for acronym, definitions in given.items()}
        """The long form for a document that does not give one; None if the acronym stands for several things."""
        short = [acronym for acronym in given if len(acronym[1].replace(".", "")) == 2]
        users = _users(counts, [languages.identity(acronym, language) for language, acronym in short])
        for two_letters, documents in zip(short, users, strict=True):
            if sum(times for times, _, _ in given[two_letters]) < DEFINED_SHARE * documents:
                self.meanings[two_letters] = None
        self.settled = [(acronym, meaning) for acronym, meaning in self.meanings.items() if meaning]
        self._table = table_of(Strings.of(" ".join(acronym) for acronym, _ in self.settled).hashes())
        self.identities = Strings.of([*(meaning.identity for _, meaning in self.settled), ""]).hashes()
        """The hash of each long form in `settled`, and then 0 for position -1."""

    def find(self, keys: Array) -> Array:
        """For each of `Uses.keys`, its position in `settled`, or -1."""
        return look_up(*self._table, keys)

    def accepts(self, acronym: Acronym, own: LongForm) -> bool:
        """Whether a document's `own` definition is the collection's too, or the only one known."""
        usual = self.meanings.get(acronym, own)
        return usual is not None and _mean_the_same(usual.identity, own.identity)

    @cached_property
    def by_long_form(self) -> dict[tuple[str, str], list[str]]:
        """For a language and an identity, the `search_key` of each acronym that stands for it."""
        found: dict[tuple[str, str], list[str]] = {}
        for (language, acronym), meaning in self.settled:
            found.setdefault((language, meaning.identity), []).append(search_key(language, acronym))
        return found

    def are_long_forms(self, identities: Array) -> Array:
        """Whether each, given by its hash, is in `by_long_form`, in any language."""
        return look_up(*self._long_forms, identities) >= 0

    @cached_property
    def _long_forms(self) -> tuple[Array, Array]:
        return table_of(self.identities[:-1])


def _users(counts: Counts, words: list[str]) -> list[int]:
    """The number of documents that use each of these folded words."""
    rows = counts.vocabulary.find(word_ids(Strings.of(words).hashes()).astype(np.uint64))
    return np.append(counts.vocabulary.rows[:, DOCUMENTS], 0)[rows].tolist()


@lru_cache(1 << 16)
def search_key(language: str, acronym: str) -> str:
    """How users may name it: by its identity or, if that is an ordinary word ("MAP", "WHO"), only as it is spelt."""
    identity, known = languages.identity(acronym, language), lexicon.load(language)
    [case] = known.entries["case"][known.rows(Strings.of([identity]).hashes())]
    return acronym if case == lexicon.USUALLY_LOWER else identity


def _mean_the_same(one: str, other: str) -> bool:
    """True of "multi agent system" and "multiagent system", and of "convolution layer" and "convolutional layer"."""
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    return [word[:_STEM] for word in one.split()] == [word[:_STEM] for word in other.split()]


def _agreed(definitions: list[tuple[int, str, str]]) -> LongForm | None:
    """The commonest long form, as it is most often written, unless too many definitions give it another sense."""
    if len(definitions) == 1:
        return LongForm(*definitions[0][1:])
    votes: dict[str, int] = {}
    for times, identity, _ in definitions:
        votes[identity] = votes.get(identity, 0) + times
    *_, identity, phrase = min(
        (-votes[identity], -times, sum(map(str.isupper, phrase)), identity, phrase)
        for times, identity, phrase in definitions
    )
    agreeing = sum(times for other, times in votes.items() if _mean_the_same(other, identity))
    return LongForm(identity, phrase) if agreeing >= AGREEMENT * sum(votes.values()) else None
