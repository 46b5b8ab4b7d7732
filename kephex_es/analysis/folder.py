"""Folding the words of a batch. Most plainly stay as they are, which a kernel can see, and so never reach Python."""

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, mix, slot, table_of
from kephex_es.analysis.memo import FEWEST_WORDS, Memo
from kephex_es.analysis.strings import Strings, extend
from kephex_es.languages.folding import Folding

_ASCII = 128
_HYPHEN, _SPACE = map(ord, "- ")


class Folder:
    """Gives what `Folding.fold` does. Threads may share it."""

    def __init__(self, folding: Folding) -> None:
        self._folding, self._memo = folding, Memo(self._one_by_one)
        self._known = table_of(Strings.of(folding.known).hashes())[0]
        self._may_inflect = np.array([folding.may_end_inflected(chr(point)) for point in range(_ASCII)])

    def __call__(self, words: Strings, chosen: Array, hashes: Array) -> Strings:
        """The `chosen` words, which are in lower case and have these `hashes`, folded."""
        points, others, places = _sort_out(*words, chosen, self._may_inflect, self._known)
        folded = self._memo(words, chosen[others], hashes[others])
        return Strings.chain([Strings(points, words.starts), folded]).take(places)

    def _one_by_one(self, words: list[str]) -> list[str]:
        """The memo keeps a batch's words, and the language's own cache those of single texts."""
        return list(map(self._folding.remembered if len(words) < FEWEST_WORDS else self._folding.fold, words))


@kernel
def _sort_out(points: Array, starts: Array, chosen: Array, may_inflect: Array, known: Array) -> tuple[Array, ...]:
    """The words with spaces for hyphens; the chosen that need more; and where each will be once those are appended."""
    spaced, places = points.copy(), chosen.copy()
    for at in range(len(points)):
        spaced[at] = _SPACE if points[at] == _HYPHEN else points[at]
    others, count = np.empty(len(chosen), np.int64), 0
    for index, word in enumerate(chosen):
        if not _stays(points, starts[word], starts[word + 1], may_inflect, known):
            others[count], places[index] = index, len(starts) - 1 + count
            count += 1
    return spaced, others[:count], places


@step
def _stays(points: Array, start: int, end: int, may_inflect: Array, known: Array) -> bool:
    """Whether a word is a number, or has only ASCII letters and digits in parts that no rule touches."""
    key, has_letter, has_stop = np.uint64(0), False, False
    for at in range(start, end):
        point = points[at]
        if point == _HYPHEN or at == end - 1:
            if at == start or may_inflect[points[at - 1]] or known[slot(known, mix(extend(key, _SPACE)))]:
                return False
            key, start = np.uint64(0), at + 1
            continue
        key = extend(key, point)
        if ord("a") <= point <= ord("z"):
            has_letter = True
        elif point == ord(".") or point == ord(","):
            has_stop = True
        elif not ord("0") <= point <= ord("9"):
            return False
    return not (has_letter and has_stop)
