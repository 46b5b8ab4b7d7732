"""Documents as flat arrays: the form in which every later step sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.analysis.strings import Strings


class Tokens(NamedTuple):
    """The words and punctuation of all documents, one after another."""

    bounds: Array
    """For each document: its first token, the first of its body, and the one after its last."""
    word: Array
    """A position in `Words`."""
    spelling: Array
    """A position in `Forms`."""
    tag: Array
    role: Array
    place: Array
    start: Array
    """In characters from the start of the title or body."""
    end: Array

    def times(self, *places: Array) -> Array:
        """For each token at `places`, or each pair, how many of those given have its words and are in its document.

        The documents must be in the order of their tokens, as they are until batches are merged.
        """
        keys = np.searchsorted(self.bounds[:, 2], places[0], "right")
        for own in places:
            _, keys, counts = np.unique(keys << 32 | self.word[own], return_inverse=True, return_counts=True)
        return counts[keys]


class Forms(NamedTuple):
    """The distinct spellings."""

    points: Array
    starts: Array
    shape: Array


class Words(NamedTuple):
    """The distinct words, folded."""

    hash: Array
    factor: Array
    """A phrase's key grows by a word as `key * factor + hash`, and equals the hash of the phrase's identity."""
    id: Array
    """The word's name in the corpus model: 32 bits that are the same in every batch."""
    zipf: Array
    """Ten times the Zipf frequency in general text."""
    listed: Array
    """Which of the language's lists hold it."""


@dataclass(frozen=True)
class Batch:
    tokens: Tokens
    forms: Forms
    words: Words
    folded: Strings
    """The text of each word; a hyphenated one has spaces."""
    languages: list[str]
    lengths: Array
    """The number of words in each document."""
    fingerprints: Array
    """A hash of each document's id, title and text."""

    def __len__(self) -> int:
        return len(self.languages)

    def __reduce__(self) -> tuple[Any, ...]:
        """Batches wait on disk, where numbers in no more bytes than they need take a third less room."""
        columns = [[(_narrow(column), column.dtype) for column in getattr(self, name)] for name in _TABLES]
        return _widened, (columns, self.languages, self.lengths, self.fingerprints)

    def without_positions(self) -> Batch:
        """A third smaller, for where nobody asks where in the text a token stands."""
        none = self.tokens.start[:0].copy()
        return replace(self, tokens=self.tokens._replace(start=none, end=none))

    @property
    def word_texts(self) -> list[str]:
        return self.folded.texts()


_TABLES: dict[str, Any] = {"tokens": Tokens, "forms": Forms, "words": Words, "folded": Strings}


def _narrow(column: Array) -> Array:
    """No column of a batch has negative numbers."""
    return column.astype(np.min_scalar_type(column.max(initial=0)), copy=False) if column.itemsize > 2 else column


def _widened(columns: list[list[tuple[Array, Any]]], *others: Any) -> Batch:
    tables = (
        table(*(column.astype(kind, copy=False) for column, kind in own))
        for table, own in zip(_TABLES.values(), columns, strict=True)
    )
    return Batch(*tables, *others)


def merge(parts: Sequence[Batch], order: Array) -> Batch:
    """One batch from several; `order` says where among all their documents each one of the result is."""
    tokens, token_count, form_count, word_count = [], 0, 0, 0
    for part in parts:
        own = part.tokens
        bounds, word, spelling = own.bounds + token_count, own.word + word_count, own.spelling + form_count
        tokens.append(own._replace(bounds=bounds, word=word, spelling=spelling))
        token_count += len(own.word)
        form_count += len(part.forms.shape)
        word_count += len(part.words.id)
    joined = _concatenate(tokens)
    forms = Strings.chain([Strings(*part.forms[:2]) for part in parts])
    languages = [language for part in parts for language in part.languages]
    return Batch(
        joined._replace(bounds=joined.bounds[order]),
        Forms(*forms, np.concatenate([part.forms.shape for part in parts])),
        _concatenate([part.words for part in parts]),
        Strings.chain([part.folded for part in parts]),
        [languages[index] for index in order],
        np.concatenate([part.lengths for part in parts])[order],
        np.concatenate([part.fingerprints for part in parts])[order],
    )


def _concatenate[Columns: (Tokens, Words)](parts: Sequence[Columns]) -> Columns:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))
