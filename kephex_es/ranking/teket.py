"""TeKET: the phrases that survive in each noun's KePhEx tree, weighted by frequency and cohesiveness."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from kephex_es import languages
from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, emptied, growing_slot, grown, mix, room_for
from kephex_es.analysis.roles import CONTENT, JOINED
from kephex_es.analysis.spellings import SINGLE
from kephex_es.analysis.strings import Strings
from kephex_es.analysis.tagger import ADJECTIVE, NAME
from kephex_es.corpus import Corpus
from kephex_es.ranking.kephex_tree import LEFT, NODE, RIGHT, grow, new_node, path
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings

LONG_DOCUMENT, MIDDLING_DOCUMENT = 1500, 700
LONGEST = 8
_FIRST, _LENGTH, _TIMES = range(3)


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    return phrases(batch, stems(batch), settings).scaled()


def phrases(batch: Batch, stem: Array, settings: Settings) -> Spans:
    """Each document's phrases with their weights, where `stem` says which of the batch's words count as one."""
    return _grow(batch, stem, settings)[0]


def trees(batch: Batch, stem: Array, settings: Settings) -> tuple[Array, Array]:
    """For a batch of one document: the nodes of all its trees, and for each stem its root among them, or 0."""
    nodes, roots = _grow(batch, stem, settings)[1].view(np.recarray), np.zeros(len(stem), np.int32)
    numbers = np.arange(1, nodes[0].made)
    roots[nodes.word[numbers]] = numbers
    return nodes, roots


def _grow(batch: Batch, stem: Array, settings: Settings) -> tuple[Spans, Array]:
    lsaf, mamu = thresholds(batch.tokens.bounds[:, 2] - batch.tokens.bounds[:, 0], settings)
    nodes = np.empty((LONGEST + 1) * int(np.ptp(batch.tokens.bounds, axis=1).max(initial=0)) + 1, NODE)
    return Spans(*_phrases(batch.tokens, batch.forms.shape, stem, lsaf, mamu, nodes)), nodes


def thresholds(lengths: Array, settings: Settings) -> tuple[Array, Array]:
    """`lsaf` and `mamu` for documents of these lengths. The paper's 3 and 2 would leave a short one nothing."""
    lsaf = 1 + (lengths >= MIDDLING_DOCUMENT) + (lengths >= LONG_DOCUMENT)
    mamu = 1 + (lengths >= LONG_DOCUMENT)
    return np.full_like(lsaf, settings.lsaf) if settings.lsaf else lsaf, (
        np.full_like(mamu, settings.mamu) if settings.mamu else mamu
    )


def stems(batch: Batch) -> Array:
    """For each of the batch's words, a number that it shares with the others of its stem."""
    codes, language = np.unique(batch.languages, return_inverse=True)
    spoken = np.zeros(len(batch.words.id), np.int64)
    if len(codes) > 1:
        for (first, _, end), own in zip(batch.tokens.bounds, language, strict=True):
            spoken[batch.tokens.word[first:end]] = own
    stemmers = [_stemmer(str(code)) for code in codes]
    texts = [stemmers[own](text) for own, text in zip(spoken.tolist(), batch.word_texts, strict=True)]
    return Strings.of(texts).distinct()[0]


@cache
def _stemmer(code: str) -> Callable[[str], str]:
    from nltk.stem import SnowballStemmer

    name = languages.load(code).stemmer
    return lru_cache(1 << 18)(SnowballStemmer(name).stem) if name else str


@kernel
def _phrases(
    tokens: Tokens, shape: Array, stem: Array, lsaf: Array, mamu: Array, nodes: Array
) -> tuple[Array, Array, Array, Array, Array]:
    longest = len(nodes) // (LONGEST + 1) + 1
    stems, kinds = np.empty(len(tokens.word), np.int32), np.empty(len(tokens.word), np.uint8)
    frequency, roots = np.zeros(len(stem), np.int32), np.zeros(len(stem), np.int32)
    table, numbers = np.empty(room_for(longest), np.uint64), np.empty(room_for(longest), np.int32)
    distinct, sequence = np.empty((longest, 3), np.int32), np.empty(longest, np.int32)
    offsets = np.zeros(len(tokens.bounds) + 1, np.int64)
    found, weights = np.empty((3, 3 * len(stems)), np.int32), np.empty(3 * len(stems), np.float32)
    for document in range(len(tokens.bounds)):
        first, end = tokens.bounds[document, 0], tokens.bounds[document, 2]
        for token in range(first, end):
            stems[token] = stem[tokens.word[token]]
            frequency[stems[token]] += 1
            usable = (tokens.role[token] & CONTENT != 0) & (shape[tokens.spelling[token]] & SINGLE == 0)
            kinds[token] = usable * ((tokens.tag[token] <= NAME) + 2 * (tokens.tag[token] == ADJECTIVE))
        kept, seen = _candidates(stems, kinds, tokens.role, first, end, table, numbers, distinct, sequence)
        _grow_trees(stems, kinds, distinct[:kept], sequence[:seen], lsaf[document], frequency, roots, nodes)
        filled = offsets[document]
        for candidate in range(kept):
            span = distinct[candidate, _FIRST], distinct[candidate, _LENGTH], distinct[candidate, _TIMES]
            if span[_TIMES] >= lsaf[document]:
                filled = _harvest(stems, span, mamu[document], frequency, roots, nodes, found, weights, filled)
        offsets[document + 1] = filled
        for token in range(first, end):
            frequency[stems[token]] = roots[stems[token]] = 0
    total = offsets[-1]
    return (
        offsets,
        found[_FIRST, :total].copy(),
        found[_LENGTH, :total].copy(),
        found[_TIMES, :total].copy(),
        weights[:total].copy(),
    )


@step
def _candidates(
    stems: Array,
    kinds: Array,
    role: Array,
    at: int,
    end: int,
    table: Array,
    numbers: Array,
    distinct: Array,
    sequence: Array,
) -> tuple[int, int]:
    """Match `N+A?` and `A?N+`, where `kinds` has 1 for N and 2 for A. Fills the distinct matches, and all in order."""
    kept = seen = 0
    size = emptied(table, (end - at) // 2)
    while at < end:
        start = at
        at += 1
        if not kinds[start]:
            continue
        while at < min(end, start + LONGEST - 1) and kinds[at] == 1 and role[at] & JOINED:
            at += 1
        if kinds[start] == 2 and at == start + 1:
            continue
        if kinds[start] == 1 and at < end and kinds[at] == 2 and role[at] & JOINED:
            at += 1
        key = np.uint64(0)
        for token in range(start, at):
            key = mix(key + np.uint64(2 * stems[token] + 2))
        size = grown(table, numbers, size, kept + 1)
        place = growing_slot(table, size, key)
        if table[place] == 0:
            table[place], numbers[place] = key, kept
            distinct[kept, _FIRST], distinct[kept, _LENGTH], distinct[kept, _TIMES] = start, at - start, 0
            kept += 1
        distinct[numbers[place], _TIMES] += 1
        sequence[seen] = numbers[place]
        seen += 1
    return kept, seen


@step
def _grow_trees(
    stems: Array,
    kinds: Array,
    distinct: Array,
    sequence: Array,
    lsaf: int,
    frequency: Array,
    roots: Array,
    nodes: Array,
) -> None:
    count = 1
    for candidate in range(len(distinct)):
        start = distinct[candidate, _FIRST]
        for token in range(start, start + distinct[candidate, _LENGTH] * (distinct[candidate, _TIMES] >= lsaf)):
            if kinds[token] == 1 and not roots[stems[token]]:
                new_node(nodes, count, stems[token], 0)
                roots[stems[token]] = count
                count += 1
    nodes[0].made = count  # node 0 stands for none, and notes where the roots end
    for candidate in sequence:
        if distinct[candidate, _TIMES] >= lsaf:
            start = distinct[candidate, _FIRST]
            phrase = stems[start : start + distinct[candidate, _LENGTH]]
            for position in range(len(phrase)):
                is_first = roots[phrase[position]] != 0
                for earlier in range(position):
                    is_first &= phrase[earlier] != phrase[position]
                if is_first:
                    count = grow(nodes, count, roots[phrase[position]], phrase, position, frequency)


@step
def _harvest(
    stems: Array,
    candidate: tuple[int, int, int],
    mamu: int,
    frequency: Array,
    roots: Array,
    nodes: Array,
    found: Array,
    weights: Array,
    filled: int,
) -> int:
    """Add the parts of one candidate that are a left path, a right path, both joined, or a root with no children."""
    start = candidate[_FIRST]
    phrase = stems[start : start + candidate[_LENGTH]]
    for position in range(len(phrase)):
        root = roots[phrase[position]]
        if not root or nodes[root].gains < mamu:
            continue
        left, left_mu = path(nodes, root, phrase, position, LEFT, mamu)
        right, right_mu = path(nodes, root, phrase, position, RIGHT, mamu)
        for is_phrase, before, after, mu in (
            (left > 0 or left == 0 == right, left, 0, left_mu),
            (right > 0, 0, right, right_mu),
            (left > 0 and right > 0, left, right, left_mu + right_mu),
        ):
            if is_phrase:
                occurrences = 0
                for word in phrase[position - before : position + after + 1]:
                    occurrences += frequency[word]
                found[_FIRST, filled], found[_LENGTH, filled] = start + position - before, before + after + 1
                found[_TIMES, filled], weights[filled] = candidate[_TIMES], occurrences * (mu + nodes[root].gains)
                filled += 1
    return filled
