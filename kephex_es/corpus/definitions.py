"""Finding acronyms, and the long forms that define them: "support vector machine (SVM)", or the other way round."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch, excerpts
from kephex_es.analysis.batch import Forms, Tokens
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.scanner import BREAK
from kephex_es.analysis.spellings import DIGIT, INNER_CAPITAL, LETTER
from kephex_es.analysis.strings import END, Strings, hash_words, split
from kephex_es.analysis.tagger import ADPOSITION, AUXILIARY, CONJUNCTION, DETERMINER

_LONGEST_ACRONYM = 10
_MOST_TOKENS = 12

Acronym = tuple[str, str]
"""A language, and the exact spelling less a plural "s"."""
Definition = tuple[str, str, str, str]
"""The two parts of an `Acronym`, the identity of its long form, and that form as it was written."""


class Uses(NamedTuple):
    """The tokens that look like acronyms, in the order of their documents."""

    document: Array
    token: Array
    long_first: Array
    long_length: Array
    """0 unless the acronym is defined at this token."""

    @classmethod
    def of(cls, batch: Batch) -> Uses:
        return cls(*_uses(batch.tokens, batch.forms))

    def keys(self, batch: Batch) -> Array:
        """For each use, the hash of its `Acronym`, with a space between the two parts."""
        hashes, factors = hash_words(*Strings.split(self._singulars(batch, slice(None))))
        return Strings.of(batch.languages).hashes()[self.document] * factors + hashes

    def identities(self, batch: Batch, chosen: Array) -> Strings:
        return excerpts.folded(batch, self.long_first[chosen], self.long_length[chosen])

    def definitions(self, batch: Batch, chosen: Array) -> list[Definition]:
        """What the `chosen` uses, which must have long forms, define."""
        languages = map(batch.languages.__getitem__, self.document[chosen].tolist())
        spellings, identities = split(self._singulars(batch, chosen)), self.identities(batch, chosen).texts()
        phrases = excerpts.written(batch, self.long_first[chosen], self.long_length[chosen]).texts()
        return list(zip(languages, spellings, identities, phrases, strict=True))

    def _singulars(self, batch: Batch, chosen: Array | slice) -> str:
        """Their spellings less a plural "s", `joined`."""
        tokens = self.token[chosen]
        return excerpts.written(batch, tokens, np.ones_like(tokens)).joined().replace(f"s{END}", END)


def count_definitions(batch: Batch, documents: Array) -> dict[Definition, int]:
    """How many of these `documents` give each definition."""
    uses, is_counted = Uses.of(batch), np.zeros(len(batch), bool)
    is_counted[documents] = True
    chosen = np.flatnonzero((uses.long_length > 0) & is_counted[uses.document])
    once_each = set(zip(uses.document[chosen].tolist(), uses.definitions(batch, chosen), strict=True))
    return dict(Counter(definition for _, definition in once_each))


@kernel
def _uses(tokens: Tokens, forms: Forms) -> Array:
    found, count = np.empty((4, len(tokens.word)), np.int32), 0
    for document in range(len(tokens.bounds)):
        first, end = tokens.bounds[document, 0], tokens.bounds[document, 2]
        for token in range(first, end):
            if forms.shape[np.uint32(tokens.spelling[np.uint64(token)])] & INNER_CAPITAL:
                found[0, count], found[1, count] = document, token
                found[2, count], found[3, count] = _definition(tokens, forms, token, first, end)
                count += 1
    return found[:, :count]


@step
def _definition(tokens: Tokens, forms: Forms, acronym: int, first: int, end: int) -> tuple[int, int]:
    """The first token and the length of the long form that stands next to `acronym`; the length is 0 if none does."""
    if acronym + 1 == end:
        return 0, 0
    after = forms.points[forms.starts[tokens.spelling[acronym + 1]]]
    if after == ord("("):
        stop = acronym + 2
        while stop < min(end - 1, acronym + 2 + _MOST_TOKENS) and forms.shape[tokens.spelling[stop]] & (LETTER | DIGIT):
            stop += 1
        if stop < end and _ends_remark(forms.points[forms.starts[tokens.spelling[stop]]]):
            length = _spelt_by(tokens, forms, acronym, acronym + 2, stop)
            return acronym + 2, length * (stop - length == acronym + 2)
    elif (
        _ends_remark(after) and acronym > first and forms.points[forms.starts[tokens.spelling[acronym - 1]]] == ord("(")
    ):
        length = _spelt_by(tokens, forms, acronym, max(first, acronym - 1 - _MOST_TOKENS), acronym - 1)
        return acronym - 1 - length, length
    return 0, 0


@step
def _ends_remark(point: int) -> bool:
    return point == ord(")") or point == ord(",") or point == ord(";")


@step
def _spelt_by(tokens: Tokens, forms: Forms, acronym: int, earliest: int, stop: int) -> int:
    """The most tokens before `stop` that spell `acronym`.

    Each word gives its initial and any of its later letters, and a linking word may give none. The text is read
    backwards; bit `n` of a state means that the acronym's first `n` characters may be all that is left to find.
    """
    start, end = forms.starts[tokens.spelling[acronym]], forms.starts[tokens.spelling[acronym] + 1] - 1
    letters = forms.points[start : end - (forms.points[end - 1] == ord("s"))]
    if not 2 <= len(letters) <= _LONGEST_ACRONYM or letters[0] < ord("A"):
        return 0
    state, longest, size = 1 << len(letters), 0, 0
    for token in range(stop - 1, earliest - 1, -1):
        spelling, tag = tokens.spelling[token], tokens.tag[token]
        if state <= 1 or not forms.shape[spelling] & (LETTER | DIGIT) or tokens.word[token] == tokens.word[acronym]:
            break
        word = forms.points[forms.starts[spelling] : forms.starts[spelling + 1] - 1]
        inside, size = state, size + len(word)
        for at in range(len(word) - 1, 0, -1):
            inside |= _after_finding(inside, letters, word[at])
        spelt = _after_finding(inside, letters, word[0])
        links = word[0] == ord("'") or tag == CONJUNCTION or (DETERMINER <= tag <= ADPOSITION) or len(word) == 2
        if spelt & 1 and tag != DETERMINER and tag != CONJUNCTION and tag != AUXILIARY and size > len(letters) + 2:
            longest = stop - token
        state = spelt | state if links and token < stop - 1 else spelt
        if tokens.place[token] & BREAK:
            break
    return longest


@step
def _after_finding(state: int, letters: Array, point: int) -> int:
    """The state once `point` is taken for a letter of the acronym. Its digits and hyphens need not be found."""
    after = 0
    for left in range(len(letters), 0, -1):
        if state >> left & 1:
            if letters[left - 1] < ord("A"):
                state |= 1 << (left - 1)
            if letters[left - 1] | 32 == point | 32:
                after |= 1 << (left - 1)
    return after
