"""Two writers never write to one index together."""

import time

import pytest

from kephex_es.engine import path
from kephex_es.indexing import lock
from kephex_es.indexing.lock import LockedError
from kephex_es.indexing.writer import writing
from kephex_es.layout import state_index
from support.indices import ARTICLES, stored


def lease_from_elsewhere(connection, name, seconds):
    lease = {"token": "theirs", "host": "elsewhere", "expires": time.time() + seconds}
    connection.request("PUT", path(state_index(name), "_doc", lock.DOCUMENT), lease)


def test_a_second_writer_is_refused_while_the_first_lives(index, connection, scratch):
    index.add(ARTICLES[0])
    with writing(connection, index.name):
        assert index.status().writer
        for attempt in (index.drop, index.rebuild, lambda: index.add(ARTICLES[1]), lambda: index.delete("x")):
            with pytest.raises(LockedError, match="Another run"):
                attempt()
    assert index.add(ARTICLES[1]).indexed == 1
    assert list(scratch.iterdir()) == []


def test_the_lease_of_another_machine_holds_until_it_expires(index, connection):
    index.add(ARTICLES[0])
    lease_from_elsewhere(connection, index.name, 100)
    with pytest.raises(LockedError, match="on elsewhere"):
        index.add(ARTICLES[1])
    lease_from_elsewhere(connection, index.name, -1)
    assert index.add(ARTICLES[1]).indexed == 1


def test_a_living_writer_renews_its_lease(index_name, connection, monkeypatch):
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0.4)

    def expiry():
        return connection.request("GET", path(state_index(index_name), "_doc", lock.DOCUMENT))["_source"]["expires"]

    with writing(connection, index_name):
        first = expiry()
        assert any(time.sleep(0.05) or expiry() > first for _ in range(600))


def test_a_writer_that_stalled_and_lost_its_lease_writes_nothing(index, connection, monkeypatch):
    index.add(ARTICLES[0])
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0.1)

    def stalling():
        yield from ARTICLES * 100
        for _ in range(2):
            lease_from_elsewhere(connection, index.name, 100)
            time.sleep(0.1)

    with pytest.raises(LockedError, match="took over"):
        index.add(stalling())
    status = index.status()
    assert (len(stored(connection, index.name)), status.model_documents, status.writer) == (1, 1, "elsewhere")
