import json
import logging
import socket
import ssl
from contextlib import closing
from functools import partial

import pytest
import trustme

from kephex_es.engine import (
    Action,
    Address,
    ConflictError,
    Dialect,
    RefusedError,
    bulk,
    connect,
    has_analyzer,
    path,
    scroll,
    weight_clause,
)
from kephex_es.errors import EngineError, NotFoundError, UsageError
from support.indices import exists
from support.proxy import Proxy, Reply, lose_reply, refuse, rewrite


@pytest.fixture(scope="module")
def numbers(engine_url, new_index_name):
    """An index of 25 documents in three shards."""
    name, connection = new_index_name(), connect(Address(engine_url))
    connection.request("PUT", path(name), {"settings": {"number_of_shards": 3}})
    list(bulk(connection, name, (Action(str(n), b'{"n":%d}' % n) for n in range(25))))
    connection.request("POST", path(name, "_refresh"))
    return name


@pytest.fixture
def proxied(proxy):
    with closing(connect(Address(proxy.url))) as connection:
        yield connection


def test_any_id_comes_back_as_it_went(connection, index_name):
    for id in ["a/b", "a b+c", "100%", "?x#y", "_search", "..", ".", "日本語"]:
        connection.request("PUT", path(index_name, "_doc", id), {"responses": [1], "timed_out": True})
        assert connection.request("GET", path(index_name, "_doc", id))["_id"] == id


def test_half_an_emoji_in_a_stored_document_can_be_read(connection, index_name):
    connection.request("PUT", path(index_name), {"mappings": {"dynamic": False}})
    connection.request("PUT", path(index_name, "_doc", "1"), rb'{"text":"cut \ud83d","price":1.10}', {"refresh": True})
    assert connection.request("GET", path(index_name, "_source", "1"))["text"] == "cut \ud83d"
    ((hit,),) = scroll(connection, index_name, loads=partial(json.loads, parse_float=str))
    assert hit["_source"]["price"] == "1.10"


def test_refusals_have_their_own_types(connection, numbers, index_name):
    with pytest.raises(NotFoundError, match=f"no index '{index_name}'"):
        connection.request("GET", path(index_name, "_count"))
    with pytest.raises(ConflictError):
        connection.request("PUT", path(numbers, "_create", "1"), {})
    with pytest.raises(RefusedError) as raised:
        connection.request("PUT", path(numbers))
    assert (raised.value.status, raised.value.kind) == (400, "resource_already_exists_exception")
    assert exists(connection, path(numbers))
    assert not exists(connection, path(index_name))


def test_an_absent_server_is_reported_at_once(monkeypatch):
    monkeypatch.setattr("kephex_es.engine.backoff.Backoff.wait", lambda *_: pytest.fail("waited"))
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(EngineError, match=f"^Cannot reach {url}: Connection refused. Check the address"):
            connect(Address(url)).request("GET", "/")


@pytest.mark.parametrize("fault", [refuse(429), refuse(502), refuse(503), lose_reply])
def test_passing_faults_are_outlasted(proxy, proxied, numbers, fault):
    proxy.inject(fault, "_count", times=2)
    assert proxied.request("GET", path(numbers, "_count"))["count"] == 25
    assert len(proxy.requests) == 3


def test_a_long_wait_is_announced_once_and_ends(proxy, numbers, monkeypatch):
    monkeypatch.setattr("kephex_es.engine.connection.SILENT_WAIT_SECONDS", 0)
    proxy.inject(refuse(429), "_count", times=None)
    said = []
    connection = connect(Address(proxy.url), notify=said.append)
    connection.patience = 0.3
    with pytest.raises(EngineError, match="too busy"):
        connection.request("GET", path(numbers, "_count"))
    assert ["Trying again" in message for message in said] == [True]


def test_credentials_are_sent_and_never_shown(proxy, caplog):
    caplog.set_level(logging.DEBUG)
    proxy.inject(refuse(401, {"reason": "unable to authenticate"}), "/")
    with pytest.raises(EngineError, match="valid credentials") as raised:
        connect(Address(proxy.url, api_key="aHVzaA")).request("GET", "/")
    assert proxy.requests[0].headers["authorization"] == "ApiKey aHVzaA"
    assert proxy.url in caplog.text
    assert "aHVzaA" not in caplog.text + str(raised.value)


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (Reply(200, b"<html>Welcome</html>", "text/html"), "does not answer as Elasticsearch"),
        (Reply(200, b"\x89PNG", "image/png"), "does not answer as Elasticsearch"),
        (Reply.of(["a list"]), "does not answer as Elasticsearch"),
        (Reply(404, b"<Error/>", "application/xml"), "does not answer as Elasticsearch"),
        (Reply(404, b"<html>Not found</html>", "text/html"), "does not answer as Elasticsearch"),
        (Reply(302, b"", "text/html"), "Kibana"),
        (Reply.of({"version": "1.0"}), "not the root"),
        (Reply.of({"version": {"number": "7.17.0", "lucene_version": "8"}}), "Use Elasticsearch 8"),
    ],
)
def test_other_servers_are_told_apart(proxy, proxied, reply, complaint):
    proxy.inject(lambda request, forward: reply, "/")
    with pytest.raises(EngineError, match=complaint):
        _ = proxied.dialect


def test_a_refusal_that_is_not_the_engines_own_says_so(proxy, proxied):
    proxy.inject(lambda request, forward: Reply(403, b"<Error/>", "application/xml"), "/")
    with pytest.raises(EngineError, match="from a proxy, or from a server that is no engine"):
        proxied.request("GET", "/")


def test_a_url_may_have_a_path(proxy):
    proxy.inject(refuse(403), "/")
    assert connect(Address(f"{proxy.url}/search/")).dialect == Dialect("elasticsearch")
    assert proxy.requests[0].path == "/search/"


def test_certificates_are_verified(engine_url, numbers, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with closing(Proxy(engine_url, tls)) as proxy:
        for untrusted in (Address(proxy.url, api_key="key"), Address(proxy.url, fingerprint="ab" * 32)):
            with pytest.raises(EngineError, match=r"Cannot verify the certificate .* --ca-file"):
                exists(connect(untrusted), path(numbers))
        with pytest.raises(EngineError, match="Use the host name"):
            exists(connect(Address(proxy.url.replace("127.0.0.1", "localhost"), ca_file=tmp_path / "ca.pem")), "/")
        assert not proxy.requests
        assert exists(connect(Address(proxy.url, ca_file=tmp_path / "ca.pem")), path(numbers))


def test_https_to_a_plain_engine_is_explained(engine_url):
    with pytest.raises(EngineError, match="http://"):
        connect(Address(engine_url.replace("http:", "https:"))).request("GET", "/")


def test_a_search_that_fails_on_one_shard_is_no_answer(connection, index_name):
    for suffix, value in (("a", 1), ("b", "text")):
        connection.request("PUT", path(index_name + suffix, "_doc", "1"), {"n": value}, {"refresh": True})
    search = {"aggs": {"n": {"terms": {"field": "n"}}}}
    with pytest.raises(EngineError, match="only part of an answer"):
        connection.request("POST", f"/{index_name}*/_search", search)
    with pytest.raises(EngineError, match="only part of an answer"):
        connection.request("POST", f"/{index_name}*/_msearch", [{}, {}, {}, search])


def test_a_missing_shard_spoils_an_answer_and_a_skipped_one_does_not(connection, numbers, index_name):
    beyond = {"query": {"range": {"n": {"gte": 24}}}}
    reply = connection.request("POST", path(numbers, "_search"), beyond, {"pre_filter_shard_size": 1})
    assert reply["hits"]["total"]["value"] == 1
    nowhere = {"settings": {"index.routing.allocation.require._name": "no such node"}}
    connection.request("PUT", path(index_name), nowhere, {"wait_for_active_shards": 0})
    connection.patience = 0
    for endpoint in ("_search", "_count"):
        with pytest.raises(EngineError, match="only part of an answer"):
            connection.request("POST", f"/{numbers},{index_name}/{endpoint}")


@pytest.mark.parametrize("damage", [{"timed_out": True}, {"_shards": {"total": 3, "successful": 2, "skipped": 0}}])
def test_a_partial_search_is_repeated_and_never_returned(proxy, proxied, numbers, damage):
    incomplete = rewrite(lambda reply: reply | {"hits": {"hits": []}} | damage)
    proxy.inject(incomplete, "_search")
    assert len(proxied.request("POST", path(numbers, "_search"))["hits"]["hits"]) == 10
    proxy.inject(incomplete, "_search")
    proxied.patience = 0
    with pytest.raises(EngineError, match="only part of an answer"):
        proxied.request("POST", path(numbers, "_search"))


def test_a_document_that_could_not_be_read_is_not_taken_for_absent(connection, numbers, index_name):
    found = connection.request("POST", path(numbers, "_mget"), {"ids": ["1", "none"]})["docs"]
    assert [document["found"] for document in found] == [True, False]
    with pytest.raises(NotFoundError, match=index_name):
        connection.request("POST", path(index_name, "_mget"), {"ids": ["1"]})


@pytest.mark.parametrize("size", [4, 25, 100])
def test_scroll_reads_everything_once(connection, numbers, size):
    assert sorted(hit["_source"]["n"] for page in scroll(connection, numbers, size=size) for hit in page) == [
        *range(25)
    ]


def test_scroll_never_skips_a_lost_page(proxy, proxied, numbers):
    proxy.inject(lose_reply, "_search/scroll", after=1)
    with pytest.raises(EngineError, match="broke off"):
        list(scroll(proxied, numbers, size=4))
    assert proxy.requests[-1].method == "DELETE"


def test_scroll_notices_an_early_end(proxy, proxied, numbers):
    proxy.inject(rewrite(lambda reply: reply | {"hits": {"hits": []}}), "_search/scroll")
    with pytest.raises(EngineError, match="21 documents short"):
        list(scroll(proxied, numbers, size=4))


def test_the_dialect_scores_weights(connection, index_name):
    dialect = connection.dialect
    mapping = {"properties": {"weights": {"type": dialect.weights_type}}}
    connection.request("PUT", path(index_name), {"mappings": mapping})
    document = {"text": "wind", "weights": {"wind turbine": 0.5}}
    connection.request("PUT", path(index_name, "_doc", "1"), document, {"refresh": True})
    query = weight_clause(dialect.weights_type, "weights", "wind turbine", 3.0)
    (hit,) = connection.request("POST", path(index_name, "_search"), {"query": query})["hits"]["hits"]
    assert hit["_score"] == 1.5


@pytest.mark.parametrize(
    ("about", "expected"),
    [
        ({"number": "9.3.0", "build_flavor": "default"}, "sparse_vector"),
        ({"number": "8.10.4", "build_flavor": "default"}, "rank_features"),
        ({"number": "8.11.0", "build_flavor": "serverless"}, "sparse_vector"),
        ({"number": "2.11.1", "distribution": "opensearch"}, "rank_features"),
        ({"number": "7.10.2"}, "rank_features"),
    ],
)
def test_dialects_of_other_versions(proxy, proxied, about, expected):
    proxy.inject(rewrite(lambda reply: {"version": about | {"lucene_version": "9"}}), "/")
    assert proxied.dialect.weights_type == expected


def test_analyzers_are_asked_for(connection, numbers):
    assert has_analyzer(connection, "standard")
    assert not has_analyzer(connection, "klingon")
    assert not has_analyzer(connection, "klingon", numbers)


def test_the_users_client_works_or_says_what_to_pass(connection, numbers, index_name):
    from elasticsearch import Elasticsearch

    borrowed = connect(client=Elasticsearch(connection.url))
    if connection.dialect.name == "opensearch":
        with pytest.raises(UsageError, match="Pass url="):
            borrowed.request("GET", path(numbers, "_count"))
        return
    assert sum(receipt.done for receipt in bulk(borrowed, index_name, [Action("a", b"{}")])) == 1
    assert sum(map(len, scroll(borrowed, numbers, size=10))) == 25
    assert exists(borrowed, path(numbers))
    assert not exists(borrowed, path(f"{index_name}-absent"))
    with pytest.raises(ConflictError):
        borrowed.request("PUT", path(numbers, "_create", "1"), {})
