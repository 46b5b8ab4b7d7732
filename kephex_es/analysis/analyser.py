"""The steps from text to a batch."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from kephex_es.analysis import characters
from kephex_es.analysis import lexicon as lexicons
from kephex_es.analysis.batch import Batch, Forms, Tokens, Words, merge
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.detection import detect
from kephex_es.analysis.grammar import bind_terms, mark_oblique, refine_roles, telling_shapes
from kephex_es.analysis.kernels import Array, mix
from kephex_es.analysis.layout import mark_layout
from kephex_es.analysis.lexicon import Lexicon
from kephex_es.analysis.roles import assign_roles, roles_of_tags
from kephex_es.analysis.scanner import GLUED, scan
from kephex_es.analysis.segmentation import drop_clauses, scan_unspaced
from kephex_es.analysis.simpler import cut_runs, guess_tags
from kephex_es.analysis.spellings import DIGIT, LETTER, Spellings, spell
from kephex_es.analysis.strings import CODEC, END, Strings, encode, hash_words
from kephex_es.analysis.tagger import tag
from kephex_es.analysis.truecase import truecase
from kephex_es.documents import Document
from kephex_es.languages.catalogue import ENGLISH
from kephex_es.settings import Settings

_MARGIN = END * 4
"""Around all the text, so that the scanner can look a few characters past either end."""


def analyse(documents: Sequence[Document], settings: Settings) -> Batch:
    """Tokenise and tag `documents`, each by the rules of its language."""
    text, offsets = _join(documents)
    codes = [settings.language] * len(documents) if settings.language else detect(text, offsets[::2].copy())
    if len(set(codes)) <= 1:
        return _analyse(documents, text, offsets, lexicons.load(codes[0] if codes else settings.language or ENGLISH))
    groups = {code: [index for index, own in enumerate(codes) if own == code] for code in sorted(set(codes))}
    parts = []
    for code, group in groups.items():
        own = [documents[index] for index in group]
        parts.append(_analyse(own, *_join(own), lexicons.load(code)))
    return merge(parts, np.argsort(np.concatenate(list(groups.values()))))


def _join(documents: Sequence[Document]) -> tuple[Array, Array]:
    """All titles and bodies as one text, and where each begins."""
    segments = [part for document in documents for part in (document.title, document.text)]
    text = encode(END.join([_MARGIN, *segments, _MARGIN]))
    return text, np.cumsum([len(_MARGIN), *map(len, segments)]) + np.arange(1, len(segments) + 2)


def _analyse(documents: Sequence[Document], text: Array, offsets: Array, lexicon: Lexicon) -> Batch:
    if lexicon.language.entry.unspaced:
        starts, ends, places, firsts, after_cuts = scan_unspaced(text, offsets, lexicon.attached, lexicon.language.code)
    else:
        starts, ends, places, firsts = scan(text, characters.kinds(), offsets, lexicon.attached)
    bounds = np.stack([firsts[0:-1:2], firsts[1::2], firsts[2::2]], axis=1)

    spelling, spellings = spell(text, starts, ends, lexicon)
    if not lexicon.language.entry.unspaced:
        drop_clauses(spellings)
    shape, listed, case = spellings.shape, spellings.listed, spellings.entry["case"].copy()
    mark_layout(text, starts, ends, places, spelling, shape, listed, case)
    truecase(bounds, places, spelling, shape, listed, case, spellings.lower, spellings.capital)
    if len(lexicon.weights):
        tags = tag(spelling, places, spellings, lexicon.packed)
    else:
        tags, shape = guess_tags(spelling, places, spellings, lexicon)

    word_of_spelling, words, folded = _fold(spellings, lexicon)
    listed = listed & ~np.uint16(lexicons.VAGUE | lexicons.FILLER) | words.listed[word_of_spelling]
    listed[words.hash[word_of_spelling] == 0] |= lexicons.STOP  # "'s" folds to nothing, in any language
    roles = assign_roles(spelling, places, tags, shape, listed, case, roles_of_tags(lexicon.language))
    refine_roles(roles, spelling, places, tags, listed, lexicon)
    if lexicon.language.entry.unspaced:
        places[after_cuts] |= GLUED
    word, lengths = _finish(spelling, word_of_spelling, shape, starts, ends, firsts, offsets)
    tokens = Tokens(bounds, word, spelling, tags, roles, places, starts, ends)
    bind_terms(tokens, listed, lexicon)
    mark_oblique(tokens, spellings, lexicon)
    if not len(lexicon.weights):
        cut_runs(tokens, lexicon)
    points = text.data
    fingerprints = [
        xxh3_64_intdigest(points[start:end], xxh3_64_intdigest(document.id.encode(*CODEC)) ^ len(document.title))
        for document, start, end in zip(documents, offsets[0:-1:2].tolist(), offsets[2::2].tolist(), strict=True)
    ]
    return Batch(
        tokens,
        Forms(*spellings.texts, telling_shapes(shape, spellings, lexicon)),
        words,
        folded,
        [lexicon.language.code] * len(documents),
        lengths,
        np.array(fingerprints, np.uint64),
    )


def _fold(spellings: Spellings, lexicon: Lexicon) -> tuple[Array, Words, Strings]:
    """Each spelling's word, and the table and texts of those."""
    is_lower = spellings.lower == np.arange(len(spellings.lower))
    lower = np.flatnonzero(is_lower)
    numbers, folded = lexicon.fold(spellings.texts, lower, spellings.hash[lower]).distinct()
    hashes, factors = hash_words(*folded)
    listed = lexicon.listed(hashes) & (lexicons.VAGUE | lexicons.FILLER)
    words = Words(hashes, factors, word_ids(hashes), lexicon.zipf(hashes), listed)
    return numbers[np.cumsum(is_lower) - 1][spellings.lower], words, folded


@kernel
def word_ids(hashes: Array) -> Array:
    ids = np.empty(len(hashes), np.uint32)
    for index in range(len(hashes)):
        ids[index] = mix(hashes[index]) >> np.uint64(32)
    return ids


@kernel
def _finish(
    spelling: Array, word_of_spelling: Array, shape: Array, starts: Array, ends: Array, firsts: Array, offsets: Array
) -> tuple[Array, Array]:
    """Each token's word and each document's length; positions become relative to their title or body."""
    word, lengths = np.empty(len(spelling), np.int32), np.zeros(len(firsts) // 2, np.int64)
    for segment in range(len(firsts) - 1):
        count = 0
        for token in range(firsts[segment], firsts[segment + 1]):
            word[token] = word_of_spelling[spelling[token]]
            count += shape[spelling[token]] & (LETTER | DIGIT) != 0
            starts[token] -= offsets[segment]
            ends[token] -= offsets[segment]
        lengths[segment // 2] += count
    return word, lengths
