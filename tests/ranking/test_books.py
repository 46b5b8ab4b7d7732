"""A document so long that every table which is made for it has to grow."""

import random
from collections import Counter
from itertools import product

import pytest

from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, count
from kephex_es.corpus.counts import OCCURRENCES
from kephex_es.documents import Document
from kephex_es.ranking import candidates, teket, wording
from kephex_es.settings import Settings

SETTINGS = Settings(language="en", lsaf=1, mamu=1)
NAMES = ["".join(letters).title() + "ton" for letters in product("bdfgklmp", "aeiou", repeat=3)][:40_000]
PHRASES = [f"{name} Harbour" for name in NAMES + random.Random(0).choices(NAMES, k=20_000)]


@pytest.fixture(scope="module")
def book():
    return analyse([Document("book", "", " ".join(f"They are in {phrase}." for phrase in PHRASES))], SETTINGS)


@pytest.mark.parametrize(
    "find",
    [
        lambda book: (found := candidates.find(book.tokens, book.words, candidates.ALL)).scored(found.rows["merit"]),
        lambda book: teket.phrases(book, teket.stems(book), SETTINGS),
    ],
    ids=["candidates", "teket"],
)
def test_each_phrase_is_found_with_its_number_of_occurrences(book, find):
    spans = find(book)
    found = dict(zip(wording.phrases(book, spans).texts(), spans.times.tolist(), strict=True))
    assert {phrase: times for phrase, times in found.items() if " " in phrase} == Counter(PHRASES)


def test_each_pair_is_counted(book):
    assert sorted(count(book).pairs.rows[:, OCCURRENCES]) == sorted(Counter(PHRASES).values())


def test_what_only_one_document_repeats_is_no_boilerplate(book):
    counts = count(book)
    assert counts.sentences.rows.tolist() == [[1]] * len(NAMES)
    assert (Corpus(counts, SETTINGS).without_boilerplate(book).tokens.role == book.tokens.role).all()
