"""A document as the related query sees it, read from what `profiles` stored."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from kephex_es import layout
from kephex_es.languages.folding import UNSPACED
from kephex_es.queries.target import Json, Target

_CLOSE_OVERLAP = 0.8
_SURE_OVERLAP = 0.9
_FEWEST_WORDS_OF_A_STORY = 15
_MOST_BLENDED = {"weights": 60, "words": 100, "neighbours": 25, "themes": 30}
_MOST_REPEATS = 4
_UNSPACED_JOINT = re.compile(f"(?<=[{UNSPACED}])-|-(?=[{UNSPACED}])")
_WORDS_BY_BITS = [-layout.SKETCH_BITS * math.log1p(-bits / layout.SKETCH_BITS) for bits in range(layout.SKETCH_BITS)]
"""How many words it takes on average to set so many bits of a sketch, given that some set the same one."""


@dataclass(frozen=True)
class Likeness:
    title: str
    phrases: dict[str, str]
    """The readable form of each keyphrase, by identity, the heaviest first."""
    weights: dict[str, float]
    """By identity, escaped as it is stored."""
    words: list[str]
    """The most telling first, each repeated by its weight; so are `neighbours` and `themes`."""
    neighbours: list[str]
    themes: list[str]
    sketch: int = 0

    @staticmethod
    def sources(target: Target) -> list[str]:
        """The stored fields that describe a result. A document that is asked about needs its weights as well."""
        return [*target.layout.title_sources, layout.PHRASES, layout.KEYS, layout.TERMS, layout.SKETCH]

    @classmethod
    def of(cls, target: Target, source: Json) -> Self:
        added = source.get("kephex", {})
        others, theme, themes = added.get("terms", "").partition(f" {layout.THEME}")
        own, neighbour, neighbours = others.partition(f" {layout.NEIGHBOUR}")
        terms = own.split(), (neighbour + neighbours).split(), (theme + themes).split()
        weights = added.get("weights", {})
        if target.blocked:
            weights = {key: weight for key, weight in weights.items() if layout.unescape(key) not in target.blocked}
        title = target.layout.title_of(source)
        return cls(title, target.keyphrases(added), weights, *terms, int(added.get("sketch", "0"), 16))

    @classmethod
    def blend(cls, members: Sequence[Self]) -> Self:
        """Several documents as one, in which what they have in common weighs most."""
        weights: Counter[str] = Counter()
        for member in members:
            weights.update(member.weights)
        words = Counter(word for member in members for word in member.words)
        neighbours = Counter(word for member in members for word in member.neighbours)
        themes = Counter(word for member in members for word in member.themes)
        phrases = {key: phrase for member in members for key, phrase in member.phrases.items()}
        scale = min(1, _MOST_REPEATS / max([1, *words.values(), *neighbours.values(), *themes.values()]))

        def repeated(counts: Counter[str], most: int) -> list[str]:
            return [word for word, count in counts.most_common(most) for _ in range(max(1, round(count * scale)))]

        return cls(
            "",
            {key: phrases[key] for key in sorted(phrases, key=lambda key: -weights[layout.escape(key)])},
            {key: weight * scale for key, weight in weights.most_common(_MOST_BLENDED["weights"])},
            repeated(words, _MOST_BLENDED["words"]),
            repeated(neighbours, _MOST_BLENDED["neighbours"]),
            repeated(themes, _MOST_BLENDED["themes"]),
        )

    def shared_phrases(self, other: Self) -> list[str]:
        return [other.phrases[key] for key in self.phrases if key in other.phrases]

    def shared_words(self, other: Self) -> list[str]:
        """The words that both use, apart from those of the phrases that they share."""
        told = {word for key in self.phrases.keys() & other.phrases.keys() for word in key.split()}
        both = dict.fromkeys(filter(set(other.words).__contains__, self.words))
        untold = [word for word in both if not told.issuperset(word.split("-"))]
        return [word if word.isascii() else _UNSPACED_JOINT.sub("", word) for word in untold]


class Story:
    """A document, and the ids of the later results that say the same."""

    def __init__(self, id: str, score: float, likeness: Likeness) -> None:
        self.id, self.score, self.likeness = id, score, likeness
        self.copies: list[str] = []
        self._words = _WORDS_BY_BITS[likeness.sketch.bit_count()]

    def is_copy_of(self, other: Self) -> bool:
        """Whether they have nearly the same words.

        So do short texts by chance, and the reports of a series, which is why those also need titles that agree.
        """
        either = _WORDS_BY_BITS[(self.likeness.sketch | other.likeness.sketch).bit_count()]
        both = self._words + other._words - either
        if either < _FEWEST_WORDS_OF_A_STORY:  # two words with one bit would decide it, but all of so few are stored
            words, others = set(self.likeness.words), set(other.likeness.words)
            both, either = len(words & others), len(words | others)
        if not both or both < _CLOSE_OVERLAP * either:
            return False
        if both >= _FEWEST_WORDS_OF_A_STORY and both >= _SURE_OVERLAP * either:
            return True
        own, theirs = (set(re.findall(r"\w+", story.likeness.title.casefold())) for story in (self, other))
        return own <= theirs or theirs <= own
