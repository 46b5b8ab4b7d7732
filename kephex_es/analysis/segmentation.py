"""Finding the words of Chinese, Japanese, Thai and the other scripts that are written without spaces."""

import logging
import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from kephex_es.analysis import characters
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.scanner import NONPROSE, scan
from kephex_es.analysis.spellings import NO_WORD, Spellings
from kephex_es.analysis.strings import decode
from kephex_es.languages.catalogue import INSTALL_SEGMENTER, has_segmenter
from kephex_es.languages.folding import FIRST_UNSPACED, UNSPACED

_LONGEST_RUN = 1000
_LONGEST_QUOTED_WORD = 6
_RUN = f"[{UNSPACED}\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]{{1,{_LONGEST_RUN}}}"
_KATAKANA = re.compile("[ァ-ヺーｦ-ﾟ]{2}")


def scan_unspaced(text: Array, segments: Array, attached: Array, code: str) -> tuple[Array, ...]:
    """As `scan`, which is shown a space at each word's end; and also the tokens that follow such a space.

    With no segmenter, text without spaces is not prose.
    """
    kinds, can_segment = characters.kinds(), has_segmenter()
    if not can_segment:
        _warn()
    runs = list(re.finditer(_RUN, decode(text)))
    edges = np.array([run.span() for run in runs], np.int64).reshape(-1, 2)
    cuts = np.union1d(edges, np.fromiter(_word_ends(runs, code) if can_segment else (), np.int64))
    cuts = cuts[(kinds[text[cuts - 1]] > characters.NEWLINE) & (kinds[text[cuts]] > characters.NEWLINE)]

    spaced = np.insert(text, cuts, ord(" "))
    starts, ends, places, firsts = scan(spaced, kinds, segments + np.searchsorted(cuts, segments), attached)
    spaces = cuts + np.arange(len(cuts))
    after_cuts = np.flatnonzero(np.isin(starts - 1, spaces))
    starts -= np.searchsorted(spaces, starts)
    ends -= np.searchsorted(spaces, ends)
    if not can_segment:
        places[np.searchsorted(edges.ravel(), starts, "right") % 2 == 1] |= NONPROSE
    return starts, ends, places, firsts, after_cuts


def drop_clauses(spellings: Spellings) -> None:
    """In a language with spaces, a long run of a script without them is a quotation, and no word."""
    points, starts = spellings.texts
    is_long = (np.diff(starts) > _LONGEST_QUOTED_WORD + 1) & (points[starts[1:] - 2] >= ord(FIRST_UNSPACED))
    for index in np.flatnonzero(is_long).tolist():
        if re.match(_RUN, chr(points[starts[index + 1] - 2])):
            spellings.shape[index] |= NO_WORD


@cache
def _warn() -> None:
    logging.getLogger("kephex_es").warning("Text without spaces needs a segmenter: %s", INSTALL_SEGMENTER)


def _word_ends(runs: list[re.Match[str]], code: str) -> Iterator[int]:
    """A loan word in katakana stays whole: the dictionary cuts one that it lacks into syllables."""
    from icu4py.breakers import WordBreaker

    for run in runs:
        text, offset = run[0], run.start()
        yield from (offset + end for _, end in WordBreaker(text, code).segments() if not _KATAKANA.match(text, end - 1))
