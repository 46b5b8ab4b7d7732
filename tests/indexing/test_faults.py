"""Whatever goes wrong on the way, the index ends with exactly the documents of an undisturbed run."""

import re
import signal
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kephex_es import Address, EngineError, Index, KephexError
from kephex_es.engine import connect, writing
from kephex_es.indexing import crew, steps
from kephex_es.layout import state_index
from kephex_es.pipeline import batching, spool
from support.indices import ARTICLES, fates, indices, model, stored, write_lines
from support.proxy import Proxy, bulk_actions, lose_reply, refuse, refuse_items, slow, too_large

FIRST = ARTICLES[:24]
SECOND = [each | {"text": each["text"] + " Tidal lagoons came later."} for each in FIRST[:6]] + ARTICLES[6:36]


def state(connection, name):
    status = Index(name, connection.url).status()
    assert indices(connection, name) == {state_index(name), status.generation}
    assert not (status.broken_off or status.writer)
    return stored(connection, name), model(connection, name)


@pytest.fixture(scope="module")
def undisturbed(engine_url, new_index_name):
    """The state after a first load, an update and a rebuild."""
    with Index(new_index_name(), engine_url) as index:
        states = {}
        for name, step in {"load": FIRST, "update": SECOND, "rebuild": None}.items():
            index.add(step) if step else index.rebuild()
            states[name] = state(index.connection, index.name)
    return states


def writes_documents(request):
    return "_bulk" in request.path and b'"phrases"' in request.body


def on_documents(fault):
    return lambda request, forward: fault(request, forward) if writes_documents(request) else forward(request)


def every_first_copy(fault):
    """Apply `fault` to the first of every two requests, so that each is disturbed once and then goes through."""
    disturbed = set()

    def alternate(request, forward):
        if (call := (request.method, request.path, request.body)) in disturbed or request.path in (
            "/",
            "/_search/scroll",
        ):
            disturbed.discard(call)
            return forward(request)
        disturbed.add(call)
        return fault(request, forward)

    return alternate


@pytest.mark.parametrize(
    ("fault", "path"),
    [
        pytest.param(lambda: every_first_copy(refuse(429)), "", id="busy"),
        pytest.param(lambda: every_first_copy(lose_reply), "", id="lost replies"),
        pytest.param(lambda: on_documents(_some_items_busy), "_bulk", id="busy items"),
        pytest.param(lambda: on_documents(too_large(20_000)), "_bulk", id="too large"),
    ],
)
def test_a_run_rides_out_a_fault_in_every_request(fault, path, undisturbed, proxied, proxy, connection, monkeypatch):
    monkeypatch.setattr("kephex_es.engine.backoff.FIRST_PAUSE", 0.001)
    proxy.inject(fault(), path, times=None, after=not path)
    assert fates(proxied.add(FIRST)) == (24, 0, 0, 0)
    assert fates(proxied.add(SECOND)) == (18, 18, 0, 0)
    assert state(connection, proxied.name) == undisturbed["update"]
    assert fates(proxied.rebuild()) == (36, 0, 0, 0)
    assert state(connection, proxied.name) == undisturbed["rebuild"]


def _some_items_busy(request, forward):
    return refuse_items(every=3)(request, forward) if len(bulk_actions(request.body)) > 2 else forward(request)


def kill_at(moment, proxy, *arguments, how=signal.SIGKILL):
    """Run the command, and end it once the engine has carried out the request that `moment` picks, or half of it."""

    def fault(request, forward):
        if not moment(request):
            return forward(request)
        if writes_documents(request):
            request = replace(request, body=b"".join(lines for *_, lines in bulk_actions(request.body)[::2]))
        proxy.clear()
        forward(request)
        process.send_signal(how)
        return None

    proxy.inject(fault, path="", times=None)
    command = [sys.executable, "-m", "kephex_es", *map(str, arguments), "--url", proxy.url]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    errors = process.communicate()[1]
    assert process.returncode == (-how if how == signal.SIGKILL else 1), errors
    return errors


def has_created_generation(request):
    return re.search(r"\.kephex\.\w+/_mapping", request.path)


def writes_model(request):
    return b'{"data":' in request.body


def swaps(request):
    return request.path == "/_aliases"


def test_running_a_killed_command_again_finishes_the_job(undisturbed, index, proxy, connection, tmp_path, scratch):
    load = ("index", write_lines(tmp_path / "first.jsonl", FIRST), "--index", index.name)
    for moment in (has_created_generation, writes_model, writes_documents):
        kill_at(moment, proxy, *load)
        assert index.status().broken_off
    assert fates(index.add(FIRST)) == (12, 12, 0, 0)
    assert state(connection, index.name) == undisturbed["load"]

    kill_at(writes_documents, proxy, "index", write_lines(tmp_path / "second.jsonl", SECOND), "--index", index.name)
    assert fates(index.add(SECOND)) == (9, 27, 0, 0)
    assert state(connection, index.name) == undisturbed["update"]

    kill_at(writes_documents, proxy, "rebuild", "--index", index.name)
    assert stored(connection, index.name) == undisturbed["update"][0]
    kill_at(swaps, proxy, "rebuild", "--index", index.name)
    assert stored(connection, index.name) == undisturbed["rebuild"][0]
    index.rebuild()
    assert state(connection, index.name) == undisturbed["rebuild"]
    assert list(scratch.iterdir()) == []


def test_ctrl_c_ends_cleanly(undisturbed, index, proxy, connection, scratch):
    index.add(FIRST)
    errors = kill_at(writes_documents, proxy, "rebuild", "--index", index.name, how=signal.SIGINT)
    assert errors.strip().endswith("Interrupted.")
    assert "Traceback" not in errors
    assert state(connection, index.name) == undisturbed["load"]
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (refuse(429), "too busy"),
        (refuse(429, {"type": "cluster_block_exception", "reason": "disk usage exceeded flood-stage"}), "disk"),
    ],
)
def test_giving_up_names_the_cause_and_a_later_run_finishes(fault, message, undisturbed, proxied, proxy, connection):
    proxied.connection.patience = 0.1
    proxy.inject(on_documents(fault), times=None)
    with pytest.raises(EngineError, match=message):
        proxied.add(FIRST)
    proxy.clear()
    proxied.add(FIRST)
    assert state(connection, proxied.name) == undisturbed["load"]


def test_a_document_too_large_for_the_engine_fails_alone(proxied, proxy, tmp_path):
    proxy.inject(on_documents(too_large(20_000)), times=None)
    report = proxied.add([*FIRST[:3], {"id": "big", "text": "Tides. " * 5000}], rejects=tmp_path / "rejects.jsonl")
    assert fates(report) == (3, 0, 0, 1)
    assert '"id":"big"' in (tmp_path / "rejects.jsonl").read_text()


def test_a_slow_engine_holds_the_run_back(proxied, proxy, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(writing, "REQUEST_ACTIONS", 2)
    loaded, ahead, fetch = [], [], spool.Spool.__getitem__

    def counting(self, position):
        if hasattr(item := fetch(self, position), "digests"):
            loaded.append(position)
        return item

    def watch(request, forward):
        reply = slow(0.02)(request, forward)
        ahead.append(len(loaded) - len(ahead))
        return reply

    monkeypatch.setattr(spool.Spool, "__getitem__", counting)
    proxy.inject(on_documents(watch), times=None)
    proxied.add(ARTICLES[:60], workers=2)
    assert len(ahead) == 30
    assert max(ahead) <= 10


def test_a_full_spool_disk_ends_cleanly(undisturbed, index, connection, monkeypatch):
    index.add(FIRST)
    with monkeypatch.context() as disk:
        disk.setattr(spool.tempfile, "TemporaryFile", lambda **options: Path("/dev/full").open("r+b"))  # noqa: SIM115
        with pytest.raises(KephexError, match=r"No space left.*TMPDIR"):
            index.add(SECOND, replace=True)
    assert state(connection, index.name) == undisturbed["load"]


@pytest.mark.parametrize(("module", "name"), [(crew, "Annotator"), (steps, "annotate")])
def test_a_failure_on_another_thread_ends_the_run_and_a_second_finishes_it(module, name, index, monkeypatch):
    def fail(*arguments):
        raise MemoryError

    with monkeypatch.context() as memory:
        memory.setattr(module, name, fail)
        with pytest.raises(MemoryError):
            index.add(FIRST)
    assert fates(index.add(FIRST)) == (24, 0, 0, 0)


def test_a_run_outlasts_a_restart_of_the_engine(own_engine, monkeypatch):
    monkeypatch.setattr(writing, "REQUEST_ACTIONS", 5)
    monkeypatch.setattr(writing, "REQUESTS_IN_FLIGHT", 1)
    restarts = []

    def restart(request, forward):
        if len([earlier for earlier in proxy.requests if writes_documents(earlier)]) != 3:
            return forward(request)
        forward(request)
        own_engine.kill()
        restarts.append(threading.Thread(target=own_engine.start))
        restarts[0].start()
        return None

    with closing(Proxy(own_engine.url)) as proxy, closing(connect(Address(own_engine.url))) as connection:
        Index("steady", own_engine.url).add(FIRST)
        proxy.inject(on_documents(restart), times=None)
        assert fates(Index("interrupted", proxy.url).add(FIRST)) == (24, 0, 0, 0)
        restarts[0].join()
        assert state(connection, "interrupted") == state(connection, "steady")
