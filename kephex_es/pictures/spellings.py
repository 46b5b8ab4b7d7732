"""How words are written in the text, since the models know them only in folded form."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.strings import Strings


def usual_spellings(parts: Iterable[tuple[Batch, Array]]) -> dict[int, str]:
    """The commonest spelling for each number. A batch comes with a number for each of its words, or -1 to skip it."""
    seen: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for batch, numbers in parts:
        tokens, texts = batch.tokens, Strings(batch.forms.points, batch.forms.starts).texts()
        wanted = (numbers[tokens.word] >= 0) & (tokens.role & CONTENT != 0)
        spellings, first, counts = np.unique(tokens.spelling[wanted], return_index=True, return_counts=True)
        for spelling, number, count in zip(spellings, numbers[tokens.word[wanted][first]], counts, strict=True):
            seen[int(number)][texts[spelling]] += count
    return {number: max(counts, key=lambda text: (counts[text], text)) for number, counts in seen.items()}
