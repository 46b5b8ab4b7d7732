import os
import pickle
import random

import pytest

from kephex_es.analysis import analyse
from kephex_es.documents import Document
from kephex_es.pipeline import Spool, batches, batching
from kephex_es.pipeline.workers import threads
from kephex_es.settings import Settings


@pytest.mark.parametrize("seed", range(4))
def test_a_spool_is_a_list(seed):
    chance, items = random.Random(seed), []
    with Spool() as spool:
        for _ in range(200):
            item = chance.randbytes(chance.choice([0, 10, 11, 20_000]))
            if items and chance.random() < 0.6:
                position = chance.randrange(len(items))
                spool[position] = items[position] = item
            else:
                assert spool.append(item) == len(items)
                items.append(item)
            position = chance.randrange(len(items))
            assert spool[position] == items[position]
        assert list(spool) == items


@pytest.mark.parametrize(("workers", "largest"), [(1, 30), (2, 30), (3, 20), (16, 10)])
def test_batches_grow_in_a_long_run_unless_many_workers_hold_one(workers, largest, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_CHARACTERS", 10)
    documents = [Document(str(number), "", "x") for number in range(2000)]
    made = list(batches(documents, workers))
    assert (len(made[0]), max(map(len, made))) == (10, largest)
    assert [document for batch in made for document in batch] == documents


@pytest.mark.parametrize(
    ("count", "workers", "sizes"),
    [(200, 1, [80, 80, 40]), (200, 2, [80, 80, 20, 20]), (90, 3, [30, 30, 30]), (15, 4, [10, 5]), (0, 2, [])],
)
def test_the_last_documents_are_shared_out_evenly_unless_they_are_few(count, workers, sizes, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_CHARACTERS", 80)
    assert list(map(len, batches([Document("", "", "x")] * count, workers))) == sizes


def test_sharing_out_puts_no_more_beside_a_huge_document(monkeypatch):
    monkeypatch.setattr(batching, "BATCH_CHARACTERS", 10)
    documents = [Document("", "", "x" * size) for size in [1] * 30 + [1000]]
    assert list(map(len, batches(documents, 8))) == [10, 10, 10, 1]


@pytest.mark.parametrize("text", ["", "Wind farms 😀 feed the grid.", " ".join(map(str, range(70_000)))], ids=len)
def test_a_batch_comes_back_from_disk_with_its_numbers_and_their_types(text):
    def columns(batch):
        tables = batch.tokens, batch.forms, batch.words, batch.folded, (batch.lengths, batch.fingerprints)
        return [(column.dtype, column.tolist()) for table in tables for column in table], batch.languages

    batch = analyse([Document("a", "", text), Document("b", "Der Wind und die Sonne", "")], Settings())
    assert columns(pickle.loads(pickle.dumps(batch))) == columns(batch)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="The system cannot confine a process")
def test_by_default_there_is_a_worker_for_each_core_that_may_be_used():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert threads(None) == 1
    finally:
        os.sched_setaffinity(0, allowed)
    assert threads(None) == len(allowed)
