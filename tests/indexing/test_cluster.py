"""On a real Dask scheduler with workers in processes of their own, a run leaves just what a local run leaves."""

import gzip
import json
import os
import pickle
import signal
import socket
from contextlib import closing, nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest
from distributed import Client, LocalCluster
from elasticsearch import Elasticsearch

from kephex_es import Address, EngineError, Index, KephexError, UsageError
from kephex_es.engine import connect, path
from kephex_es.errors import SourceError
from kephex_es.indexing import cluster_crew
from kephex_es.indexing.lock import DOCUMENT, LockedError
from kephex_es.layout import state_index
from kephex_es.pipeline import batching
from kephex_es.pipeline import cluster as clusters
from kephex_es.sources import ReadOptions, shares
from support.indices import ARTICLES, exists, fates, indices, model, stored, write_lines
from support.proxy import refuse, too_large

EDITED = [each | {"text": each["text"] + " Tidal lagoons came later."} for each in ARTICLES[:50:3]]
UPDATE = [*ARTICLES[1:50:3], *EDITED, *ARTICLES[50:]]
SECRET = "c2VjcmV0LW9mLXRoZS1lbmdpbmU="


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, memory_limit=0, **options) as local:  # noqa: SIM117
        with Client(local, set_as_default=False) as client:
            yield client


@pytest.fixture(autouse=True)
def _small_shares(monkeypatch):
    monkeypatch.setattr(shares, "SHARE_SIZE", 12_000)
    monkeypatch.setattr(clusters, "BRANCHES", 2)


def state(index):
    status = index.status()
    assert not (status.broken_off or status.writer)
    assert indices(index.connection, f"{index.name}.") == {state_index(index.name), status.generation}
    return stored(index.connection, index.name), model(index.connection, index.name)


def on_documents(fault):
    return lambda request, forward: fault(request, forward) if b'"phrases"' in request.body else forward(request)


def kill_workers(cluster, count):
    """Their nannies start new ones, which hold nothing."""
    for pid in list(cluster.run(os.getpid).values())[:count]:
        os.kill(pid, signal.SIGKILL)


def test_every_kind_of_input_gives_the_index_of_one_process(cluster, index, other, tmp_path, monkeypatch):
    monkeypatch.setattr(shares, "LARGEST_WHOLE_FILE", 5_000)
    twin = {"text": "Heat pumps need no id."}
    lines = write_lines(tmp_path / "cut.jsonl", [twin, *ARTICLES[:40], twin, EDITED[0]])
    lines.write_text(lines.read_text() + "{broken\n")
    packed = tmp_path / "whole.jsonl.gz"
    packed.write_bytes(gzip.compress(write_lines(tmp_path / "whole.jsonl", ARTICLES[40:60]).read_bytes()))
    (notes := tmp_path / "notes").mkdir()
    for article in ARTICLES[60:70]:
        (notes / f"{article['id']}.txt").write_text(article["text"], "utf-8")
    sources = [lines, packed, notes, *ARTICLES[70:], EDITED[1]]

    local = other.add(sources, workers=1, rejects=tmp_path / "local")
    report = index.add(sources, scheduler=cluster, rejects=tmp_path / "shared")

    assert fates(report) == fates(local) == (82, 0, 2, 1)
    assert report.languages == local.languages
    assert (tmp_path / "shared").read_text() == (tmp_path / "local").read_text()
    assert state(index) == state(other)
    assert fates(index.add(sources, scheduler=cluster)) == (0, 82, 2, 1)


def test_the_command_replaces_an_index_and_says_each_thing_once(cluster, kephex, index, other, engine_url, tmp_path):
    file = write_lines(tmp_path / "update.jsonl", UPDATE)
    index.add(ARTICLES[:5])
    other.add(file)
    where = ("--index", index.name, "--url", engine_url, "--scheduler", cluster.scheduler.address)
    outcome = kephex("index", file, "--replace", "--json", *where)
    assert (outcome.status, outcome.json[0]["indexed"]) == (0, len(UPDATE))
    assert outcome.err.count("Reading text from 'text'") == 1
    assert state(index) == state(other)


def test_a_document_that_the_engine_refuses_comes_back_as_a_reject(cluster, proxied, proxy, tmp_path):
    proxy.inject(on_documents(too_large(20_000)), times=None)
    big = {"id": "big", "text": "Tides. " * 5000}
    report = proxied.add([*ARTICLES[:3], big], scheduler=cluster, rejects=tmp_path / "rejects")
    assert fates(report) == (3, 0, 0, 1)
    assert json.loads((tmp_path / "rejects").read_text())["record"] == big


def test_an_input_that_a_worker_cannot_read_leaves_no_index(cluster, index, tmp_path):
    file = write_lines(tmp_path / "few.jsonl", ARTICLES[:2])
    with pytest.raises(SourceError, match="it has no field 'body'"):
        index.add(file, reading=ReadOptions(text_fields=("body",)), scheduler=cluster)
    assert indices(index.connection, index.name) <= {state_index(index.name)}


def test_a_file_that_is_not_the_same_on_the_worker_is_refused(tmp_path):
    (share,) = shares.shares(write_lines(tmp_path / "few.jsonl", ARTICLES[:2]), None, print)
    write_lines(tmp_path / "few.jsonl", ARTICLES[:1])
    with pytest.raises(SourceError, match="does not see"):
        list(share.read(print))


def test_a_share_is_cut_alike_on_workers_with_any_number_of_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(shares, "SHARE_SIZE", 1 << 20)
    monkeypatch.setattr(batching, "BATCH_CHARACTERS", 20_000)
    (share,) = shares.shares(write_lines(tmp_path / "all.jsonl", ARTICLES), None, print)

    def sizes(cores):
        monkeypatch.setattr(os, "process_cpu_count", lambda: cores)
        *made, _ = cluster_crew._read(share, SimpleNamespace(digest=lambda document: "0"), None, is_empty=True)
        return list(map(len, made))

    assert len(sizes(1)) > 1
    assert sizes(1) == sizes(16)


def test_workers_do_not_write_without_the_lock(cluster, engine_url, index_name, connection):
    def progress(description, total):
        if description == "Writing":
            connection.request("DELETE", path(state_index(index_name), "_doc", DOCUMENT))
        return nullcontext(lambda done: None)

    with Index(index_name, engine_url, progress=progress) as index, pytest.raises(LockedError, match="A worker finds"):
        index.add(ARTICLES[:10], scheduler=cluster)
    connection.request("POST", path(index_name, "_refresh"))
    assert not stored(connection, index_name)


def test_a_failed_run_logs_no_credentials_and_is_finished_by_the_next(cluster, proxy, index_name, other):
    proxy.inject(on_documents(refuse(403)), times=None)
    with Index(index_name, address=Address(proxy.url, api_key=SECRET)) as index:
        with pytest.raises(EngineError):
            index.add(ARTICLES[:10], scheduler=cluster)
        logs = str([cluster.get_worker_logs(), cluster.get_scheduler_logs(), cluster.get_events()])
        assert "_kephex_step" in logs
        assert SECRET not in logs
        assert ARTICLES[0]["title"] not in logs
        proxy.clear()
        assert fates(index.add(ARTICLES[:10], scheduler=cluster)) == (10, 0, 0, 0)
        other.add(ARTICLES[:10])
        assert state(index) == state(other)
    assert all(SECRET in str(request.headers) for request in proxy.requests)


@pytest.mark.parametrize("given", [SECRET, None])
def test_credentials_stay_off_an_open_network(cluster, proxy, index_name, monkeypatch, given):
    monkeypatch.setenv("KEPHEX_API_KEY", SECRET)
    monkeypatch.setattr(clusters.Cluster, "is_private", False)
    said = []
    with Index(index_name, address=Address(proxy.url, api_key=given), notify=said.append) as index:
        index.add(ARTICLES[:3], scheduler=cluster)
    writes = [request for request in proxy.requests if "_bulk" in request.path and b'"phrases"' in request.body]
    assert writes
    assert not any(SECRET in str(request.headers) for request in writes)
    assert any("not encrypted" in sentence for sentence in said)


def test_a_worker_does_not_pass_on_its_own_credentials(proxy, monkeypatch):
    sent = pickle.dumps(connect(Address(proxy.url)))
    monkeypatch.setenv("KEPHEX_API_KEY", SECRET)
    with closing(pickle.loads(sent)) as on_worker:
        exists(on_worker, "/absent")
        assert SECRET in str(proxy.requests[-1].headers)
        assert SECRET.encode() not in pickle.dumps(on_worker)


def test_workers_of_another_version_are_refused(cluster, index, monkeypatch):
    monkeypatch.setattr(clusters, "_version", lambda: "0.0.1")
    with pytest.raises(KephexError, match="Install the same"):
        index.add(ARTICLES[:3], scheduler=cluster)


def test_wrong_use_is_explained(cluster, index, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with closing(socket.socket()) as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(KephexError, match="Cannot reach a Dask scheduler"):
            index.add(ARTICLES, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    with pytest.raises(UsageError, match="tcp://HOST:PORT"):
        index.add(ARTICLES, scheduler="")
    with pytest.raises(UsageError, match="not both"):
        index.add(ARTICLES, scheduler=cluster, workers=2)
    with pytest.raises(UsageError, match="pass url="):
        Index(index.name, client=Elasticsearch(index.connection.url)).add(ARTICLES, scheduler=cluster)
    assert not indices(index.connection, index.name)


def test_killed_workers_lose_nothing(cluster, proxy, index_name, other, tmp_path):
    """One dies after the counting. Later both die in the middle of the writing, so that all is read again."""
    file, writes = write_lines(tmp_path / "update.jsonl", UPDATE), []

    def progress(description, total):
        if description == "Ranking":
            kill_workers(cluster, 1)
        return nullcontext(lambda done: None)

    def kill_after_storing(request, forward):
        reply = forward(request)
        writes.append(request)
        if len(writes) == 3:
            kill_workers(cluster, 2)
        return reply

    other.add(ARTICLES[:50])
    local = other.add(file)
    with Index(index_name, proxy.url) as index:
        index.add(ARTICLES[:50])
    proxy.inject(on_documents(kill_after_storing), times=None)
    with Index(index_name, proxy.url, progress=progress) as index:
        assert index.add(file, scheduler=cluster) == replace(local, index=index_name)
        assert state(index) == state(other)
    assert len({request.body for request in writes}) < len(writes)
