"""Training a language's tagger, and measuring it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kephex_es.analysis import tagger
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import Lexicon
from kephex_es.analysis.scanner import SENTENCE
from kephex_es.analysis.spellings import Spellings, spell
from kephex_es.analysis.strings import Strings, encode
from kephex_es.analysis.tagger import (
    COLUMNS,
    CONTEXT_FEATURES,
    ROWS,
    TAG_COUNT,
    context_features,
    history_at,
    neighbour,
)
from kephex_es.analysis.truecase import truecase
from kephex_es.training.treebank import Sentence

_EPOCHS = 8
_RATE = 0.15
_DROPOUT = 0.2
_SCALE = 12
"""Weights are stored as whole numbers, this many to the unit."""


def train(lexicon: Lexicon, sentences: Sequence[Sentence]) -> Lexicon:
    """`lexicon` with a tagger fitted to `sentences`, by softmax regression on its own earlier decisions."""
    spelling, places, spellings, gold = _prepare(lexicon, sentences)
    strangers = spellings.entry.copy()
    strangers["tags"] = 0
    known, unknown = tagger.spelling_features(spellings), tagger.spelling_features(spellings._replace(entry=strangers))
    rows, kinds = np.concatenate([known[0], unknown[0]]), np.concatenate([known[1], unknown[1]])
    hashes = np.concatenate([spellings.hash, spellings.hash])
    # Rare words often pose as unknown ones, of which text from another field has many more than the treebank.
    posing = 3 / (3 + np.bincount(spellings.lower[spelling])[spellings.lower[spelling]])
    firsts = np.append(np.flatnonzero(places & SENTENCE), len(places))
    weights, squares = np.zeros((ROWS, TAG_COUNT), np.float32), np.full((ROWS, TAG_COUNT), 0.3, np.float32)
    random = np.random.default_rng(0)
    for epoch in range(_EPOCHS):
        seen_as = (spelling + len(strangers) * (random.random(len(spelling)) < posing)).astype(np.int32)
        order = random.permutation(len(firsts) - 1)
        _epoch(seen_as, places, gold, firsts, order, rows, kinds, hashes, weights, squares, epoch)
    return replace(lexicon, weights=np.round(weights * _SCALE).clip(-127, 127).astype(np.int16))


def accuracy(lexicon: Lexicon, sentences: Sequence[Sentence]) -> float:
    """The share of tokens rightly told to be a noun (names included), an adjective or something else."""
    spelling, places, spellings, gold = _prepare(lexicon, sentences)
    coarse = np.array([0, 0, 1, *[2] * (TAG_COUNT - 3)])
    return float(np.mean(coarse[tagger.tag(spelling, places, spellings, lexicon.packed)] == coarse[gold]))


def _prepare(lexicon: Lexicon, sentences: Sequence[Sentence]) -> tuple[Array, Array, Spellings, Array]:
    forms = Strings.of(form for sentence in sentences for form, _ in sentence)
    starts = forms.starts.astype(np.int32)
    spelling, spellings = spell(encode(forms.joined()), starts[:-1], starts[1:] - 1, lexicon)
    firsts = np.cumsum([0, *map(len, sentences)])
    places = np.zeros(len(spelling), np.uint8)
    places[firsts[:-1]] = SENTENCE
    bounds = np.stack([firsts[:-1], firsts[:-1], firsts[1:]], axis=1)
    case = spellings.entry["case"].copy()
    truecase(bounds, places, spelling, spellings.shape, spellings.listed, case, spellings.lower, spellings.capital)
    return spelling, places, spellings, np.array([tag for sentence in sentences for _, tag in sentence], np.uint8)


@kernel
def _epoch(
    spelling: Array,
    places: Array,
    gold: Array,
    firsts: Array,
    order: Array,
    rows: Array,
    kinds: Array,
    hashes: Array,
    weights: Array,
    squares: Array,
    seed: int,
) -> None:
    np.random.seed(seed)
    tags = np.empty(len(gold), np.uint8)
    active = np.empty(CONTEXT_FEATURES + COLUMNS[-1], np.int64)
    scores = np.empty(TAG_COUNT, np.float32)
    for sentence in order:
        for token in range(firsts[sentence], firsts[sentence + 1]):
            before, after = neighbour(spelling, places, token, -1), neighbour(spelling, places, token, 1)
            own: Any = np.int64(spelling[token])
            last = neighbour(spelling, places, token, 2)
            context_features(active, hashes, kinds, (before, own, after), history_at(tags, places, token))
            for view, source in enumerate((own, before, after, last)):
                for column in range(COLUMNS[view], COLUMNS[view + 1]):
                    active[CONTEXT_FEATURES + column] = rows[source, column]
            scores[:] = 0
            for feature in range(len(active)):
                if np.random.random() < _DROPOUT:
                    active[feature] = -1
                    continue
                for option in range(TAG_COUNT):
                    scores[option] += weights[active[feature], option]
            tags[token] = scores.argmax()
            errors = np.exp(scores - scores[tags[token]])
            errors /= errors.sum()
            errors[gold[token]] -= 1
            for option in range(TAG_COUNT):
                if abs(errors[option]) > 0.01:
                    for row in active:
                        if row >= 0:
                            squares[row, option] += errors[option] ** 2
                            weights[row, option] -= _RATE * errors[option] / np.sqrt(squares[row, option])
