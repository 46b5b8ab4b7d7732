import random
import threading
from collections import Counter
from contextlib import closing

import orjson
import pytest

from kephex_es.engine import Action, Address, bulk, connect, path, scroll, writing
from kephex_es.errors import EngineError
from support.proxy import bulk_actions, lose_reply, refuse, refuse_items, rewrite, too_large


@pytest.fixture(autouse=True)
def small_requests(monkeypatch):
    monkeypatch.setattr(writing, "REQUEST_ACTIONS", 10)
    monkeypatch.setattr("kephex_es.engine.backoff.FIRST_PAUSE", 0.002)


@pytest.fixture
def proxied(proxy, connection, index_name):
    connection.request("PUT", path(index_name), {"mappings": {"properties": {"n": {"type": "long"}}}})
    with closing(connect(Address(proxy.url))) as through_proxy:
        yield through_proxy


def put(id, n, **more):
    return Action(str(id), orjson.dumps({"n": n, **more}))


def numbered(count):
    return [put(n, n) for n in range(count)]


def write(connection, index, actions):
    receipts = list(bulk(connection, index, actions))
    return sum(receipt.done for receipt in receipts), [failure for receipt in receipts for failure in receipt.failures]


def stored(connection, index):
    connection.request("POST", path(index, "_refresh"))
    return {hit["_id"]: hit["_source"]["n"] for page in scroll(connection, index) for hit in page}


def times_sent(proxy):
    return Counter(id for request in proxy.requests for _, id, _ in bulk_actions(request.body))


def test_nothing_to_write_sends_nothing(proxy, proxied, index_name):
    assert write(proxied, index_name, []) == (0, [])
    assert not proxy.requests


def test_only_refused_items_are_sent_again(proxy, proxied, index_name):
    proxy.inject(refuse_items(every=4))
    assert write(proxied, index_name, numbered(10)) == (10, [])
    assert [id for id, times in times_sent(proxy).items() if times > 1] == ["0", "4", "8"]
    assert len(stored(proxied, index_name)) == 10


def test_a_bad_document_fails_alone_and_says_why(proxied, index_name):
    bad = [put("word", "seven")._replace(tag="line 3"), put("", 1), put("é" * 257, 1), put("\ud800", 1)]
    done, failures = write(proxied, index_name, [*numbered(2), *bad, put("é" * 256, 1), Action("absent", op="delete")])
    assert (done, {failure.action for failure in failures}) == (4, set(bad))
    assert ["seven" in failure.reason for failure in failures if failure.action.tag == "line 3"] == [True]
    assert len(stored(proxied, index_name)) == 3


def test_requests_shrink_to_what_is_accepted(proxy, proxied, index_name):
    proxy.inject(too_large(600), times=None)
    actions = [put(n, n, text="x" * (1000 if n == 7 else 100)) for n in range(100)]
    done, failures = write(proxied, index_name, actions)
    assert (done, [(failure.action.id, failure.status) for failure in failures]) == (99, [("7", 413)])
    assert times_sent(proxy)["99"] == 1
    assert len(stored(proxied, index_name)) == 99


def test_one_huge_document_does_not_slow_the_rest(proxy, proxied, index_name):
    proxy.inject(too_large(5000), times=None)
    assert write(proxied, index_name, [put("huge", 0, text="x" * 6000), *numbered(99)])[0] == 99
    assert len(bulk_actions(proxy.requests[-1].body)) == 10


def test_a_conflict_after_a_lost_reply_is_marked(proxy, proxied, index_name):
    creation = [put(1, 1)._replace(op="create")]
    proxy.inject(lose_reply)
    for resent in (True, False):
        assert [(f.status, f.resent) for f in write(proxied, index_name, creation)[1]] == [(409, resent)]


FLOOD = {"type": "cluster_block_exception", "reason": "disk usage exceeded flood-stage watermark"}


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (refuse(429), "too busy"),
        (refuse_items(every=1), "too busy"),
        (lose_reply, "Cannot reach"),
        (refuse(401), "valid credentials"),
        (rewrite(lambda reply: reply | {"items": reply["items"][1:]}), "acknowledged 9 of 10"),
    ],
)
def test_a_lasting_fault_ends_the_run(proxy, proxied, index_name, fault, complaint):
    proxy.inject(fault, times=None)
    proxied.patience = 0.05
    with pytest.raises(EngineError, match=complaint):
        write(proxied, index_name, numbered(10))


@pytest.mark.parametrize(
    ("block", "complaint"), [("read_only_allow_delete", "disk is nearly full"), ("write", "block")]
)
def test_a_blocked_index_ends_the_run_without_waiting(proxy, proxied, connection, index_name, block, complaint):
    connection.request("PUT", path(index_name, "_settings"), {f"index.blocks.{block}": True})
    with pytest.raises(EngineError, match=complaint):
        write(proxied, index_name, numbered(10))
    assert len(proxy.requests) == 1


def test_requests_overlap_and_the_producer_waits_for_a_slow_engine(proxy, proxied, index_name):
    drawn, drawn_when_stalled = [], []
    all_in_flight = threading.Barrier(writing.REQUESTS_IN_FLIGHT, timeout=30)

    def stall(request, forward):
        all_in_flight.wait()
        reply = forward(request)
        drawn_when_stalled.append(len(drawn))
        return reply

    proxy.inject(stall, times=writing.REQUESTS_IN_FLIGHT)
    assert write(proxied, index_name, (drawn.append(n) or put(n, n) for n in range(200))) == (200, [])
    assert drawn_when_stalled[0] <= 10 * (writing.REQUESTS_IN_FLIGHT + 1) + 1


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_faults_ends_as_an_undisturbed_run(proxy, proxied, index_name, seed):
    chance = random.Random(seed)
    actions, expected = [], {}
    for n in range(150):
        id = str(chance.randrange(60))
        if chance.random() < 0.2:
            actions.append(Action(id, op="delete"))
            expected.pop(id, None)
        else:
            actions.append(put(id, n))
            expected[id] = n
    for _ in range(20):
        fault = chance.choice([refuse(429), refuse(503), refuse_items(2), too_large(150), lose_reply])
        proxy.inject(fault, after=chance.randrange(3))
    assert write(proxied, index_name, actions) == (150, [])
    assert stored(proxied, index_name) == expected


def test_a_restart_half_way_loses_nothing(own_engine):
    def actions():
        for n in range(300):
            if n == 150:
                own_engine.kill()
                threading.Thread(target=own_engine.start).start()
            yield put(n, n)

    with closing(connect(Address(own_engine.url))) as connection:
        connection.patience = 300
        connection.request("PUT", "/restarted")
        assert write(connection, "restarted", actions()) == (300, [])
        assert own_engine.start() == connection.url
        assert stored(connection, "restarted") == {str(n): n for n in range(300)}
