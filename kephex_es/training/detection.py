"""Building the language detector from word frequencies."""

import math
import unicodedata
from collections import Counter
from itertools import islice

import numpy as np

from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.detection import BUCKETS, BY_WORDS, NAT, TRIGRAM_ROWS, Model, trigram_row, word_key
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import Strings
from kephex_es.languages.catalogue import CATALOGUE, ENGLISH
from kephex_es.training.lexicon import frequencies

_LISTED_ENGLISH, _LISTED_TAGGED, _LISTED_OTHER = 30_000, 10_000, 5_000
_SPELLED = 40_000
_CASED = 0x2000


def build() -> Model:
    lower = np.array([_lower(chr(point)) for point in range(_CASED)], np.uint16)
    trigrams = np.zeros((TRIGRAM_ROWS, len(BY_WORDS)), np.uint8)
    listed = []
    for number, code in enumerate(BY_WORDS):
        zipf = frequencies(code)
        words = list(islice((word for word in zipf if all(unicodedata.category(c)[0] in "LM" for c in word)), _SPELLED))
        trigrams[:, number] = _trigram_costs(words)
        common = words[
            : _LISTED_ENGLISH if code == ENGLISH else _LISTED_TAGGED if CATALOGUE[code].tagged else _LISTED_OTHER
        ]
        costs = [round(NAT * math.log(10) * (9 - zipf[word])) for word in common]
        listed.append((_keys(Strings.of(common).hashes()), np.full(len(common), number), costs))
    keys, languages, word_costs = map(np.concatenate, zip(*listed, strict=True))
    order = np.argsort(keys, kind="stable")
    buckets = np.searchsorted(keys[order] >> 16, np.arange(BUCKETS + 1)).astype(np.int32)
    return Model(
        lower, trigrams, buckets, keys[order], *(own[order].astype(np.uint8) for own in (languages, word_costs))
    )


def _lower(character: str) -> int:
    """As the word lists are written, without Arabic vowel marks. Loose accents are passed over too."""
    is_passed_over = (
        "\u0300" <= character <= "\u036f" or "\u064b" <= character <= "\u065f" or character in "\u00ad\u0640"
    )
    return 0 if is_passed_over else ord(character.casefold()[0])


def _trigram_costs(words: list[str]) -> Array:
    """For each row, the cost of the likeliest trigram in it. Each word counts once, as rare words are what matter."""
    padded = [f"\0\0{word}\0" for word in words]
    counts = Counter(word[start : start + 3] for word in padded for start in range(len(word) - 2))
    contexts: Counter[str] = Counter()
    for trigram, count in counts.items():
        contexts[trigram[:2]] += count
    chances = np.full(TRIGRAM_ROWS, 3e-4)
    rows = _rows(np.array([list(map(ord, trigram)) for trigram in counts]))
    np.maximum.at(chances, rows, [(count - 0.8) / (contexts[trigram[:2]] + 20) for trigram, count in counts.items()])
    return np.round(-NAT * np.log(chances))


@kernel
def _rows(trigrams: Array) -> Array:
    return np.array([trigram_row(own[0], own[1], own[2]) for own in trigrams])


@kernel
def _keys(hashes: Array) -> Array:
    return np.array([word_key(own) for own in hashes])
