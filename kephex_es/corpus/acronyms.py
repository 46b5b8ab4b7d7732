"""What each acronym stands for in a collection, if it stands for one thing."""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kephex_es import languages
from kephex_es.analysis import lexicon
from kephex_es.analysis.strings import Strings
from kephex_es.corpus.counts import DOCUMENTS, Counts

AGREEMENT = 0.9
"""The share of its definitions that must agree before an acronym is taken to have one meaning."""
DEFINED_SHARE = 0.1
"""Two letters are easily reused, as "US" is, so this share of the documents that use them must define them."""

_STEM = 6


class LongForm(NamedTuple):
    identity: str
    phrase: str

    @property
    def sense(self) -> list[str]:
        """The same for "convolution network" and "convolutional network"."""
        return [word[:_STEM] for word in self.identity.split()]


class Acronyms:
    """An acronym is known by its language and its exact spelling, less a plural "s". Threads may share this."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        given: dict[tuple[str, str], list[tuple[int, str, str]]] = {}
        for (language, acronym, identity, phrase), times in counts.definitions.items():
            if times > 0:
                given.setdefault((language, acronym), []).append((times, identity, phrase))
        self._meanings = {acronym: _agreed(definitions) for acronym, definitions in given.items()}
        short = [acronym for acronym in given if len(acronym[1].replace(".", "")) == 2]
        users = self._users([languages.identity(acronym, language) for language, acronym in short])
        for two_letters, documents in zip(short, users, strict=True):
            if sum(times for times, _, _ in given[two_letters]) < DEFINED_SHARE * documents:
                self._meanings[two_letters] = None

    def meaning(self, language: str, acronym: str) -> LongForm | None:
        """Its long form in a document that does not define it."""
        return self._meanings.get((language, acronym))

    def accepts(self, language: str, acronym: str, own: LongForm) -> bool:
        """Whether a document's `own` definition is the collection's too, or the only one known."""
        usual = self._meanings.get((language, acronym), own)
        return usual is not None and (usual.identity == own.identity or usual.sense == own.sense)

    @cached_property
    def by_long_form(self) -> dict[tuple[str, str], list[str]]:
        """For a language and an identity, the `search_key` of each acronym that stands for it."""
        found: dict[tuple[str, str], list[str]] = {}
        for (language, acronym), meaning in self._meanings.items():
            if meaning:
                found.setdefault((language, meaning.identity), []).append(search_key(language, acronym))
        return found

    def _users(self, words: list[str]) -> list[int]:
        """The number of documents that use each of these folded words."""
        wanted, vocabulary = set(words), self._counts.vocabulary
        ids = {name: id for id, name in self._counts.names.items() if name in wanted} if wanted else {}
        rows = vocabulary.find(np.array([ids.get(word, 0) for word in words], np.uint64))
        return np.append(vocabulary.rows[:, DOCUMENTS], 0)[rows].tolist()


@lru_cache(1 << 16)
def search_key(language: str, acronym: str) -> str:
    """How users may name it: by its identity or, if that is an ordinary word ("MAP", "WHO"), only as it is spelt."""
    identity, known = languages.identity(acronym, language), lexicon.load(language)
    [case] = known.entries["case"][known.rows(Strings.of([identity]).hashes())]
    return acronym if case == lexicon.USUALLY_LOWER else identity


def _agreed(definitions: list[tuple[int, str, str]]) -> LongForm | None:
    """The commonest long form, as it is most often written, unless too many definitions give it another sense."""
    if len(definitions) == 1:
        return LongForm(*definitions[0][1:])
    votes: Counter[str] = Counter()
    for times, identity, _ in definitions:
        votes[identity] += times
    *_, identity, phrase = min(
        (-votes[identity], -times, sum(map(str.isupper, phrase)), identity, phrase)
        for times, identity, phrase in definitions
    )
    chosen = LongForm(identity, phrase)
    agreeing = sum(
        times for other, times in votes.items() if other == identity or LongForm(other, "").sense == chosen.sense
    )
    return chosen if agreeing >= AGREEMENT * votes.total() else None
