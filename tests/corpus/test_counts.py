"""Seeded checks that counts depend on nothing but the set of documents."""

import random
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, Counts, Size, additions, count, removals, table, tally
from kephex_es.corpus import counts as counts_module
from kephex_es.corpus.counts import REPRESENTED
from kephex_es.documents import Document
from kephex_es.settings import Settings
from support.indices import ARTICLES

SETTINGS = Settings(language="en")
ENDINGS = ["A heat pump (HP) helps.", "Its horse power (HP) is low.", "Subscribe to our weekly letter.", "", "Ça va 🙂"]
DOCUMENTS = [
    *(Document(own["id"], own["title"], f"{own['text'][:600]}. {ENDINGS[at % 5]}") for at, own in enumerate(ARTICLES)),
    Document("empty", "", ""),
    Document("title", "Only a title", ""),
    Document("repeats", "", "wind farm, " * 40_000),
]
count_all = partial(count, bag_share=1.0)
seeded = pytest.mark.parametrize("seed", range(4))


def counted(documents):
    return count_all(analyse(documents, SETTINGS))


def batches(documents, seed):
    chance = random.Random(seed)
    shuffled = chance.sample(documents, len(documents))
    cuts = [0, *sorted(chance.choices(range(len(documents)), k=6)), len(documents)]
    return [analyse(shuffled[start:end], SETTINGS) for start, end in pairwise(cuts)]


@seeded
def test_any_order_and_batching_gives_the_same_bytes(seed, monkeypatch):
    monkeypatch.setattr(counts_module, "_FEWEST_TO_MERGE", 10**seed)
    monkeypatch.setattr(table, "_ROWS_AT_ONCE", 200 << 2 * seed)
    whole, parts = counted(DOCUMENTS), list(map(count_all, batches(DOCUMENTS, seed)))
    assert whole.documents == len(DOCUMENTS)
    assert sorted(whole.definitions.values())[-2:] == [16, 16]
    assert Counts.total(parts).to_bytes() == sum(parts[::-1], Counts.empty()).to_bytes() == whole.to_bytes()


@seeded
def test_removal_is_exact_and_happens_once(seed):
    gone = random.Random(seed).sample(DOCUMENTS, 30)
    held = counted(DOCUMENTS)
    for batch in batches(gone + gone[:5], seed):
        held += removals(held, batch)
    assert held.to_bytes() == counted([own for own in DOCUMENTS if own not in gone]).to_bytes()
    assert not removals(held, analyse(gone, SETTINGS))


@seeded
def test_counts_and_changes_survive_bytes(seed):
    first, second, *_ = map(count_all, batches(DOCUMENTS, seed))
    for counts in (Counts.empty(), counted(DOCUMENTS), -first, second + -first):
        restored = Counts.from_bytes(counts.to_bytes())
        assert restored == counts
        assert restored.to_bytes() == counts.to_bytes()
    assert first + Counts.from_bytes((second + -first).to_bytes()) == second


@seeded
def test_a_sample_is_bounded_idempotent_and_removable(seed, monkeypatch):
    monkeypatch.setattr(tally, "MOST_WORDS", 3000)
    parts, whole = batches(DOCUMENTS[:-1], seed), analyse(DOCUMENTS[:-1], SETTINGS)
    words = int(whole.lengths.sum())
    run = Size(len(whole), words)
    held = Counts.total(additions(Counts.empty(), batch, run) for batch in parts)
    assert held == additions(Counts.empty(), whole, run)
    assert 2000 < held.words < 4000 < words / 2
    assert held.members.rows[:, REPRESENTED].sum() == pytest.approx(words, rel=0.35)
    assert not any(additions(held, batch, run) for batch in parts)
    assert not held + Counts.total(removals(held, batch) for batch in parts)


@seeded
def test_few_more_bags_are_kept_than_are_used_and_the_lowest_are_among_them(seed, monkeypatch):
    monkeypatch.setattr(tally, "MOST_BAGS", 16)
    held, whole = Counts.empty(), counted(DOCUMENTS)
    at_once = additions(held, analyse(DOCUMENTS, SETTINGS), Size(len(DOCUMENTS), whole.words))
    for batch in batches(DOCUMENTS, seed):
        held += additions(held, batch, Size(len(batch), int(batch.lengths.sum())))
    kept = len(at_once.bags.keys)
    assert 10 < kept < 30 < len(whole.bags.keys)
    for counts in (at_once, held):
        assert counts.bags.rows[:kept].tolist() == whole.bags.rows[:kept].tolist()
        assert counts.usage.rows.tolist() == whole.usage.rows.tolist()
        assert not counts + removals(counts, analyse(DOCUMENTS, SETTINGS))


def test_only_live_documents_are_added():
    batch, live = analyse(DOCUMENTS[:10], SETTINGS), np.arange(10) % 3 == 0
    assert additions(Counts.empty(), batch, Size(4, 1000), live) == counted(DOCUMENTS[:10:3])


def test_the_model_of_nothing_knows_no_word():
    corpus = Corpus(Counts.empty(), SETTINGS)
    assert set(corpus.rows(analyse(DOCUMENTS[:1], SETTINGS).words.id)) == {-1}
    assert len(corpus.forest) == 0
