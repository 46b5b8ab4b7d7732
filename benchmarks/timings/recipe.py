"""Any number of distinct abstracts, with a vocabulary that keeps growing as that of the real ones does."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

SEED = 0
REUSES = 2
"""How many words that were coined for earlier abstracts each abstract uses."""

_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")
_JOINT = re.compile(r" (?=(?:of|in|for|with|and|to|that|on|by|from|is|are) )")
_WORD = re.compile(r"[a-z]+")


class Halves:
    """Sentences cut at the function word nearest to their middle, to be joined in new pairs."""

    def __init__(self) -> None:
        self._heads: list[str] = []
        self._tails: list[str] = []

    def add(self, sentence: str) -> None:
        if joints := [joint.start() for joint in _JOINT.finditer(sentence)]:
            cut = min(joints, key=lambda joint: abs(2 * joint - len(sentence)))
            self._heads.append(sentence[:cut])
            self._tails.append(sentence[cut:])

    def sentence(self, chance: random.Random, inserted: str = "") -> str:
        return chance.choice(self._heads) + inserted + chance.choice(self._tails)


def abstracts(real: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each takes its category and its length from a real abstract, and its half sentences from all of that category."""
    originals, chance = list(real), random.Random(SEED)
    titles, bodies = defaultdict[str, Halves](Halves), defaultdict[str, Halves](Halves)
    for original in originals:
        titles[original["category"]].add(original["title"])
        for sentence in _SENTENCE_END.split(original["text"]):
            bodies[original["category"]].add(sentence)
    for number, words in enumerate(_coinages([original["text"] for original in originals], chance)):
        model = chance.choice(originals)
        category, sentences, room = model["category"], list[str](), len(model["text"])
        while room > 0:
            sentences.append(bodies[category].sentence(chance, f" of {words.pop()}" if words else ""))
            room -= len(sentences[-1])
        title = titles[category].sentence(chance)
        yield {"id": f"g{number}", "title": title, "text": " ".join(sentences), "category": category}


def _coinages(texts: list[str], chance: random.Random) -> Iterator[list[str]]:
    """For each abstract, its made-up words. New ones come at the rate of Heaps' law, fitted to `texts`."""
    texts = chance.sample(texts, len(texts))
    whole, half = (Counter(_WORD.findall(" ".join(part).lower())) for part in (texts, texts[::2]))
    exponent = math.log2(len(whole) / len(half))
    rare = [word for word, times in whole.items() if times == 1 and len(word) > 5]
    coined: list[str] = []
    for number in count(1):
        known = len(coined)
        while len(whole) + len(coined) < len(whole) * (1 + number / len(texts)) ** exponent:
            coined.append(chance.choice(rare)[:5] + chance.choice(rare)[-5:])
        yield chance.choices(coined, k=REUSES) + coined[known:]
