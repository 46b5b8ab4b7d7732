"""Finding the sentences that many documents repeat, such as footers and notices."""

import numpy as np

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, emptied, growing_slot, grown, mix, room_for, slot
from kephex_es.analysis.roles import CONTENT
from kephex_es.analysis.scanner import SENTENCE, TELLING
from kephex_es.analysis.tagger import NUMBER

_FEWEST_WORDS = 2
_CONTRAST = 3


def fewest_repeats(documents: int) -> int:
    """The number of documents that must hold a sentence before it can be boilerplate."""
    return min(max(documents // 50, 4), 40)


@step
def sentence_at(tokens: Tokens, hashes: Array, start: int, limit: int) -> tuple[int, np.uint64, int]:
    """Where the sentence at `start` ends, a hash of its nouns and adjectives, and their number.

    A footer stays the same when its date changes, but a row of figures does not: where a third of the tokens are
    numbers, they are hashed too.
    """
    key, words, end = np.uint64(0), 0, start
    figures, numbers = np.uint64(0), 0
    while end < limit and (end == start or not tokens.place[end] & SENTENCE):
        is_content = tokens.role[end] & CONTENT != 0
        key += (key * np.uint64(30) + hashes[tokens.word[end]]) * np.uint64(is_content)
        words += is_content
        if tokens.tag[end] == NUMBER:
            figures, numbers = figures * np.uint64(31) + hashes[tokens.word[end]], numbers + 1
        end += 1
    return end, mix(key + figures if numbers > 1 and 3 * numbers >= end - start else key), words


@kernel
def count_sentences(tokens: Tokens, hashes: Array, documents: Array) -> tuple[Array, Array]:
    """The hash of each sentence, and a 1 for its first occurrence in a document."""
    keys = np.empty(len(tokens.word) // _FEWEST_WORDS, np.uint64)
    seen, found = np.empty(room_for(len(keys) + 1), np.uint64), 0
    unused = np.empty(len(seen), np.uint8)
    for document in documents:
        start, limit = tokens.bounds[document, 0], tokens.bounds[document, 2]
        size, earlier = emptied(seen, (limit - start) // 16), found
        while start < limit:
            start, key, words = sentence_at(tokens, hashes, start, limit)
            size = grown(seen, unused, size, found - earlier + 1)
            place = growing_slot(seen, size, key)
            if words >= _FEWEST_WORDS and not seen[place]:
                seen[place] = keys[found] = key
                found += 1
    return keys[:found], np.ones((found, 1), np.int64)


@kernel
def silence(tokens: Tokens, hashes: Array, table: Array, repeats: Array, documents: int) -> None:
    """Take away the roles of the tokens in boilerplate, and their `TELLING` marks.

    `table` holds the collection's repeated sentences and `repeats` their counts. Such a sentence is boilerplate only
    in a document that also says something much rarer: copies of a story keep their phrases. A title is enough of a
    contrast only for a sentence that half of all documents hold.
    """
    ends, counts = np.empty(len(tokens.role), np.int64), np.empty(len(tokens.role), np.int64)
    for document in range(len(tokens.bounds)):
        first, body, limit = tokens.bounds[document]
        rarest = rarest_in_body = documents
        start, sentences = first, 0
        while start < limit:
            end, key, words = sentence_at(tokens, hashes, start, limit)
            ends[sentences], counts[sentences] = end, repeats[slot(table, mix(key))]
            rarest = min(rarest, counts[sentences] if words else rarest)
            if start >= body and words >= _FEWEST_WORDS:
                rarest_in_body = min(rarest_in_body, counts[sentences])
            start, sentences = end, sentences + 1
        for index in range(sentences):
            if counts[index] > _CONTRAST * (rarest if 2 * counts[index] >= documents else rarest_in_body):
                for token in range(ends[index - 1] if index else first, ends[index]):
                    tokens.role[token] = 0
                    tokens.place[token] &= ~TELLING
