"""Turning runs of tokens back into strings. Run `i` has `lengths[i]` tokens, from `firsts[i]` on."""

import numpy as np

from kephex_es.analysis.batch import Batch
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.scanner import GLUED
from kephex_es.analysis.strings import Strings, append


def written(batch: Batch, firsts: Array, lengths: Array) -> Strings:
    """As the text has them."""
    tokens, forms = batch.tokens, batch.forms
    return Strings(*_join(forms.points, forms.starts, tokens.spelling, tokens.place, GLUED, firsts, lengths))


def folded(batch: Batch, firsts: Array, lengths: Array) -> Strings:
    """As `languages.identity` gives them."""
    return Strings(*_join(*batch.folded, batch.tokens.word, batch.tokens.place, 0, firsts, lengths))


@kernel
def _join(
    points: Array, starts: Array, text: Array, places: Array, glue: int, firsts: Array, lengths: Array
) -> tuple[Array, Array]:
    size = 0
    for span in range(len(firsts)):
        for token in range(firsts[span], firsts[span] + lengths[span]):
            size += starts[text[token] + 1] - starts[text[token]]
    joined, offsets, filled = np.empty(size, np.uint32), np.zeros(len(firsts) + 1, np.int64), 0
    for span in range(len(firsts)):
        for token in range(firsts[span], firsts[span] + lengths[span]):
            start, end = starts[text[token]], starts[text[token] + 1] - 1
            if token > firsts[span] and end > start and not places[token] & glue:
                joined[filled] = ord(" ")
                filled += 1
            filled = append(joined, filled, points, start, end)
        joined[filled] = 0
        filled += 1
        offsets[span + 1] = filled
    return joined[:filled], offsets
