"""What each code point is to the scanner."""

import unicodedata
from functools import cache
from itertools import repeat

import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import decode

SPACE, NEWLINE, SYMBOL, HYPHEN, APOSTROPHE, MARK, DIGIT, LOWER, UPPER = range(9)
"""Words are made of `MARK` and later kinds. Letters that have no case count as `LOWER`."""

_BY_CATEGORY = {
    **dict.fromkeys(("Zs", "Cc"), SPACE),
    **dict.fromkeys(("Zl", "Zp"), NEWLINE),
    **dict.fromkeys(("Mn", "Mc", "Me"), MARK),
    **dict.fromkeys(("Ll", "Lm", "Lo"), LOWER),
    **dict.fromkeys(("Lu", "Lt"), UPPER),
    "Nd": DIGIT,
}
_EXCEPTIONS = {
    NEWLINE: "\n\r\f\v\x85",
    SPACE: "\u200b\u200e\u200f\ufeff",
    SYMBOL: "\ufe0f\x1b",
    HYPHEN: "-‐‑–",
    APOSTROPHE: "'’",
    MARK: "\u00ad\u200c\u200d\u2060·",
    DIGIT: "₀₁₂₃₄₅₆₇₈₉",
}


@cache
def kinds() -> Array:
    """The kind of every code point."""
    table = np.full(0x110000, SYMBOL, np.uint8)
    basic = decode(np.arange(0x10000, dtype=np.uint32))
    table[:0x10000] = bytearray(map(_BY_CATEGORY.get, map(unicodedata.category, basic), repeat(SYMBOL)))
    table[0x20000:0x40000] = LOWER
    for kind, characters in _EXCEPTIONS.items():
        table[list(map(ord, characters))] = kind
    return table
