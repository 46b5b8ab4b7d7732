"""Choosing among scored phrases as their terms demand: one entry for each term, none if blocked, always one if kept."""

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens, Words
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array, capacity, mix, slot
from kephex_es.analysis.strings import Strings
from kephex_es.ranking.finder import Occurrences
from kephex_es.ranking.mentions import Mentions
from kephex_es.ranking.selection import select
from kephex_es.ranking.spans import Spans, key_of
from kephex_es.ranking.terms import Term


def choose(
    batch: Batch, scored: Spans, mentions: Mentions, top: int, varied: bool, floor: float
) -> tuple[Spans, dict[int, Term]]:
    """Each document's list, and the term of each entry that has one. A kept phrase scores at least `floor`."""
    found, terms = mentions
    if not terms:
        return select(batch.tokens, batch.words, scored, top, varied)[0], {}
    identities, *_, blocked, kept = zip(*terms, strict=True)
    is_kept = np.array([*kept, False])
    if is_kept.any():
        scored = _with(scored, found.at(is_kept[found.which]), floor)
    keys = Strings.of(identities).hashes()
    which, scores = _merge(batch.tokens, batch.words, scored, found, keys, np.array(blocked))
    scored = scored._replace(scores=scores)
    chosen, picked = select(batch.tokens, batch.words, scored, top, varied)
    if is_kept.any():
        chosen, picked = _make_room(scored, picked, chosen.scores, np.flatnonzero(is_kept[which] & (scores > 0)), top)
    entries = np.flatnonzero(which[picked] >= 0)
    return chosen, dict(zip(entries.tolist(), map(terms.__getitem__, which[picked[entries]].tolist()), strict=True))


def _with(spans: Spans, more: Occurrences, score: float) -> Spans:
    """`spans` with `more` after each document's own."""
    more = more.at(np.argsort(more.document, kind="stable"))
    places = spans.offsets[more.document + 1]
    added = more.first, more.length, np.ones(len(places)), np.full(len(places), score)
    offsets = spans.offsets + np.searchsorted(more.document, np.arange(len(spans.offsets)))
    return Spans(offsets, *(np.insert(own, places, new) for own, new in zip(spans[1:], added, strict=True)))


def _make_room(spans: Spans, picked: Array, scores: Array, kept: Array, top: int) -> tuple[Spans, Array]:
    """All the `kept` spans, and as many of the best of the others that were `picked` as leave a document `top`."""
    is_other = ~np.isin(picked, kept)
    picked, scores = np.append(kept, picked[is_other]), np.append(spans.scores[kept], scores[is_other])
    documents = np.searchsorted(spans.offsets, picked, "right") - 1
    order = np.argsort(documents, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(documents[order], documents[order])
    order = order[(rank < top) | (order < len(kept))]
    order = order[np.lexsort((-scores[order], documents[order]))]
    offsets, picked = np.searchsorted(documents[order], np.arange(len(spans.offsets))), picked[order]
    return Spans(offsets, spans.first[picked], spans.length[picked], spans.times[picked], scores[order]), picked


@kernel
def _merge(
    tokens: Tokens, words: Words, spans: Spans, found: Occurrences, keys: Array, is_blocked: Array
) -> tuple[Array, Array]:
    """Each span's term, or -1; and its score, which is 0 if it is blocked or if a better span has the same identity."""
    mention_at = np.full(len(tokens.word), len(found.first), np.int32)
    for mention in range(len(found.first) - 1, -1, -1):
        mention_at[found.first[mention]] = mention
    which, scores = np.full(len(spans.first), -1, np.int32), spans.scores.copy()
    for document in range(len(spans.offsets) - 1):
        start, end, count = spans.offsets[document], spans.offsets[document + 1], 0
        for span in range(start, end):
            mention = mention_at[spans.first[span]]
            while mention < len(found.first) and found.first[mention] == spans.first[span]:
                if found.length[mention] == spans.length[span]:
                    which[span] = found.which[mention]
                    scores[span] *= not is_blocked[which[span]]
                    count += 1
                mention += 1
        if not count:
            continue
        table, best = np.zeros(capacity(4 * count), np.uint64), np.full(capacity(4 * count), -1, np.int32)
        for span in range(start, end):
            if which[span] >= 0:
                table[slot(table, mix(keys[which[span]]))] = mix(keys[which[span]])
        for span in range(start, end):
            own = which[span]
            key = keys[own] if own >= 0 else key_of(words, tokens.word, spans.first[span], spans.length[span])
            place = slot(table, mix(key))
            if table[place]:
                loser = span
                if best[place] < 0 or scores[span] > scores[best[place]]:
                    loser, best[place] = best[place], span
                if loser >= 0:
                    scores[loser] = 0
                    if which[best[place]] < 0:  # a long form takes the term of its acronym
                        which[best[place]] = which[loser]
    return which, scores
