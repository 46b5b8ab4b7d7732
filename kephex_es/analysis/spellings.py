"""The distinct spellings of a batch, and all that can be known of each without its context."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import characters
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import Lexicon
from kephex_es.analysis.scanner import LONGEST_WORD
from kephex_es.analysis.strings import END, Strings, intern

LETTER, DIGIT, CAPITAL, UPPER, INNER_CAPITAL, HYPHENATED, SINGLE, FULL_STOP, TERMINAL, NO_WORD, BRACKET = (
    1 << bit for bit in range(11)
)
"""A spelling's shape: has a letter; has a digit; starts with a capital; has several capitals and no small letter; has a
capital after its start; has a hyphen; is one letter; is a word that ends in a full stop; ends a sentence; is a host or
file name, or a quantity such as "10km"; opens a round bracket, which only rankers are told."""

_WRAP = re.compile(r"([-‐‑–\u00ad])\s+")
_TERMINALS = tuple(map(ord, ".!?…。।؟"))
_QUANTITY = re.compile(
    r"\0(\d[\d.,]*(?![dg]\0)-?(?:[a-z]{1,2}|mph|mln|year|years?-old|month|week|day|hour|minute))(?=\0)"
)
_ADDRESS = re.compile(r"\.(?:com|org|net|edu|gov|io|html?|php|txt|pdf|docx?|csv|json|xml|exe|zip|py|png|jpe?g|gif)\0")


class Spellings(NamedTuple):
    texts: Strings
    shape: Array
    lower: Array
    """Which spelling is this one in lower case."""
    capital: Array
    """For one in upper case, which spelling has only its first letter so."""
    hash: Array
    """Of the lower-case spelling."""
    listed: Array
    entry: Array
    """From the lexicon; a compound that is not in it takes the entry of its last part."""


def spell(text: Array, starts: Array, ends: Array, lexicon: Lexicon) -> tuple[Array, Spellings]:
    """Each token's spelling, and the table of them, in which the empty spelling comes first."""
    raw_of_token, raw = intern(text, starts, ends)
    plain = END + _plain(raw.joined(), lexicon)
    count = len(raw.starts)
    cleaned = Strings.split(plain)
    shouted = np.flatnonzero(_shapes(cleaned.points, cleaned.starts, characters.kinds()) & UPPER)
    capitals = cleaned.take(shouted).joined().title()
    numbers, texts = Strings.split(plain + plain.lower() + capitals).distinct()
    as_written, in_lower, with_capital = numbers[:count], numbers[count : 2 * count], numbers[2 * count :]

    lower = np.arange(len(texts.starts) - 1, dtype=np.int32)
    capital = lower.copy()
    lower[as_written], lower[with_capital] = in_lower, in_lower[shouted]
    capital[as_written[shouted]] = with_capital
    shape = _shapes(texts.points, texts.starts, characters.kinds())
    shape[_no_words(texts, shape)] |= NO_WORD

    hashes = texts.hashes()[lower]
    rows = lexicon.rows(hashes)
    compounds = np.flatnonzero((rows < 0) & (shape & HYPHENATED > 0))
    rows[compounds] = lexicon.rows(_last_parts(texts.take(lower[compounds])).hashes())
    table = Spellings(texts, shape, lower, capital, hashes, lexicon.listed(hashes), lexicon.entries[rows])
    return as_written[1:][raw_of_token], table


def _no_words(texts: Strings, shape: Array) -> Array:
    """The addresses and quantities. Only the few spellings with a full stop or a digit are searched."""
    is_suspect = shape & DIGIT > 0
    is_suspect[texts.owners(np.flatnonzero(texts.points == ord(".")))] = True
    chosen = np.flatnonzero(is_suspect & (shape & (CAPITAL | LETTER) == LETTER))
    suspects = texts.take(chosen)
    joined = END + suspects.joined()
    return chosen[suspects.owners([match.start() for own in (_ADDRESS, _QUANTITY) for match in own.finditer(joined)])]


def _last_parts(compounds: Strings) -> Strings:
    parts = Strings.split(compounds.joined().replace("-", END))
    return parts.take(np.searchsorted(parts.starts, compounds.starts[1:]) - 1)


def _plain(joined: str, lexicon: Lexicon) -> str:
    """The spellings without what typesetting did to them: ligatures, soft hyphens and hyphens at the ends of lines."""
    if "\n" in joined:
        joined = _unwrap(joined, lexicon)
    if not joined.isascii():
        for typeset, plain in (("\u00ad", ""), ("\u2060", ""), ("’", "'"), ("‐", "-"), ("‑", "-"), ("–", "-")):
            joined = joined.replace(typeset, plain)
        joined = unicodedata.normalize("NFKC", joined)
    return joined


def _unwrap(joined: str, lexicon: Lexicon) -> str:
    """Join "irri-gation", but keep the hyphen where it stands between two words that make no third: "real-time"."""
    pieces = _WRAP.split(joined)
    forms = []
    for before, after in pairwise(pieces[::2]):
        left = before[max(before.rfind(END), before.rfind("-", -LONGEST_WORD)) + 1 :]
        right = after[:LONGEST_WORD].partition(END)[0].partition("-")[0]
        forms += [left + right, left, right]
    whole, left_zipf, right_zipf = lexicon.zipf(Strings.of(map(str.lower, forms)).hashes()).reshape(-1, 3).T
    are_words = ((whole < 30) & (left_zipf >= 35) & (right_zipf >= 35)).tolist()
    pieces[1::2] = [
        "-" if keep and hyphen != "\u00ad" else "" for keep, hyphen in zip(are_words, pieces[1::2], strict=True)
    ]
    return "".join(pieces)


@kernel
def _shapes(points: Array, starts: Array, kinds: Array) -> Array:
    shapes = np.zeros(len(starts) - 1, np.uint16)
    for index in range(len(shapes)):
        start, end = starts[index], starts[index + 1] - 1
        shape = small = capitals = 0
        for at in range(start, end):
            kind = kinds[points[at]]
            small += kind == characters.LOWER
            capitals += kind == characters.UPPER
            if kind == characters.UPPER:
                shape |= CAPITAL if at == start else INNER_CAPITAL if points[at - 1] != ord("-") else 0
            elif kind == characters.DIGIT:
                shape |= DIGIT
            elif kind == characters.HYPHEN:
                shape |= HYPHENATED
        if small + capitals:
            shape |= LETTER | (UPPER if capitals > 1 and not small else 0) | (SINGLE if end - start == 1 else 0)
            shape |= FULL_STOP if points[end - 1] == ord(".") else 0
        elif end > start and points[start] in _TERMINALS:
            shape |= TERMINAL
        shapes[index] = shape
    return shapes
