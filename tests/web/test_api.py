"""The JSON API, over real HTTP."""

import json
import re
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
import urllib3

from kephex_es.errors import KephexError
from kephex_es.index import Index
from kephex_es.queries import Segment
from kephex_es.web import Server
from kephex_es.web.api import LARGEST_BODY, LONGEST_TEXT
from kephex_es.web.overview import overview_of
from kephex_es.web.replies import Reply
from support.proxy import refuse

MANUAL = (Path(__file__).parents[2] / "docs" / "explorer.md").read_text("utf-8")


def ask(site, path, method="GET", **options):
    return urllib3.request(method, site + path, retries=False, **options)


def get(site, endpoint, **fields):
    reply = ask(site, f"api/{endpoint}", fields=fields)
    assert reply.status == 200, reply.data
    return reply.json()


def test_it_answers_as_the_python_api_does(site, news):
    asked, selection = {"phrase": "power grids", "where": "views>5"}, {"phrases": ["power grid"], "where": ["views>5"]}
    page = news.search("wind", **selection, size=2, offset=1, fields=["section"])
    assert page.hits
    assert get(site, "search", q="wind", **asked, size=2, offset=1, field="section") == asdict(page)
    facets = news.facets(**selection, distinctive=True, fields=["section"], timeline="date", interval="year")
    options = {"distinctive": "true", "field": "section", "timeline": "date", "interval": "year"}
    assert get(site, "facets", **asked, **options) == asdict(facets)
    assert get(site, "suggest", prefix="so", **asked) == list(map(asdict, news.suggest("so", **selection)))
    relatives = news.related("coral-bleaching", **selection, size=3)
    assert get(site, "related", id="coral-bleaching", **asked, size=3) == list(map(asdict, relatives))


def test_any_id_can_be_read(site, news, records):
    for record in records[-2:]:
        assert get(site, "document", id=record["id"])["document"] == asdict(news.show(record["id"]))


def test_ids_addresses_and_constants_are_not_faceted(site, records):
    overview = get(site, "index")
    assert (overview["documents"], overview["faceted"], overview["timeline"]) == (len(records), ["section"], "date")


def test_the_date_of_publication_is_preferred_and_unfilterable_names_are_left_out(engine_url, index_name):
    with Index(index_name, engine_url) as index:
        dates = {"due": "2020-01-01", "published": "2021-01-01"}
        index.add([{"id": str(id), "text": "Wind.", "a=b": id % 2, "open": id < 2, **dates} for id in range(4)])
        overview = overview_of(index)
    assert (overview.faceted, overview.timeline) == (["open"], "published")


def test_the_map_keeps_topics_apart(site, news):
    found = get(site, "map")
    assert found["links"] == list(map(asdict, news.phrase_map().links))
    community = {topic["phrase"]: topic["community"] for topic in found["phrases"]}
    assert community["coral reefs"] == community["coral bleaching"] != community["power grid"]
    assert min(topic["count"] for topic in get(site, "map", q="power", size=100)["phrases"]) == 2
    assert min(topic["count"] for topic in get(site, "map", q="zeppelin")["phrases"]) == 1
    assert get(site, "map", q="xylophone") == {"total": 0, "phrases": [], "links": []}


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("document?id=absent", 404, "no document 'absent'"),
        ("document", 400, "query.id"),
        ("search?size=101", 400, "query.size"),
        ("search?offset=-1", 400, "offset must be"),
        ("search?where=sectoin%3Dx", 404, "Did you mean 'section'"),
        ("search?where=views", 400, "Write FIELD=VALUE"),
        ("search?q=" + "a" * 1001, 400, "the limit is 1,000"),
        ("search?" + "phrase=a&" * 51, 400, "query.phrase"),
        ("search?phrase=" + "a" * 33_000, 414, "over 32,000 bytes"),
        ("facets?distinctive=true", 400, "Add a query"),
        ("absent", 404, "openapi.json"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_told_why(site, path, status, cause):
    reply = ask(site, f"api/{path}")
    assert reply.status == status
    assert cause in reply.json()["error"]


def test_large_bodies_are_refused(site):
    for body in (b" " * (LARGEST_BODY + 1), [b" " * LARGEST_BODY, b" "]):
        reply = ask(site, "api/analyse", "POST", body=body, headers={"Content-Type": "application/json"})
        assert reply.status == 413
    reply = ask(site, "api/analyse", "POST", json={"text": "a" * (LONGEST_TEXT + 1)})
    assert (reply.status, len(reply.data) < 200) == (400, True)


def test_half_an_emoji_is_refused_in_a_request_and_escaped_in_a_reply(site):
    body = json.dumps({"text": "Coral reefs \ud83c are bleaching."})
    reply = ask(site, "api/analyse", "POST", body=body, headers={"Content-Type": "application/json"})
    assert (reply.status, "unicode" in reply.json()["error"]) == (400, True)
    assert json.loads(Reply(Segment("\ud83c")).body) == {"text": "\ud83c", "match": False}


@pytest.mark.parametrize("host", ["localhost:1", "LOCALHOST", "127.0.0.1", "[::1]:80", "explorer.example:8080"])
def test_known_hosts_are_answered(site, host):
    assert ask(site, "api/index", headers={"Host": host}).status == 200


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "localhost.other.example:80", ""])
def test_other_hosts_get_nothing(site, host):
    for path in ("", "api/index"):
        reply = ask(site, path, headers={"Host": host})
        assert (reply.status, "--allow-host" in reply.json()["error"]) == (421, True)


def test_every_reply_confines_the_browser(site):
    for path in ("", "js/main.js", "api/index", "absent"):
        headers = ask(site, path, headers={"Origin": "https://other.example"}).headers
        assert "default-src 'self'" in headers["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in headers


def test_the_engine_is_only_read_and_its_refusals_stay_on_the_server(proxied_site, proxy, caplog):
    for endpoint in ("index", "search", "facets", "map", "suggest?prefix=a", "related?id=coral-bleaching"):
        assert ask(proxied_site, f"api/{endpoint}").status == 200
    posted = {re.sub(r".*/|\?.*", "", request.path) for request in proxy.requests if request.method != "GET"}
    assert {"_search"} <= posted <= {"_search", "_msearch", "_mget"}
    proxy.inject(refuse(403, {"type": "security_exception", "reason": "not for reader:hunter2-secret"}), path="_search")
    reply = ask(proxied_site, "api/search")
    assert reply.status == 502
    assert not re.search(f"reader|hunter2|{proxy.url}", reply.data.decode())
    assert "does not allow this account" in caplog.text


def test_the_manual_lists_the_described_endpoints_and_its_examples_run(site):
    described = get(site, "openapi.json")["paths"]
    routes = {(method.upper(), path) for path, methods in described.items() for method in methods}
    assert set(re.findall(r"^\| `(GET|POST) (/api/\w+)`", MANUAL, re.MULTILINE)) == routes
    assert all(own["responses"]["200"]["content"] for methods in described.values() for own in methods.values())
    [example] = re.findall(r"curl 'http://127.0.0.1:8377/(.*)'", MANUAL)
    assert ask(site, example).json()["facets"]


def test_a_port_in_use_is_named(news):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(KephexError, match="is in use"):
        Server(news, port=taken.getsockname()[1])


def test_serve_listens_on_loopback_until_it_is_stopped(news, engine_url, records):
    command = [sys.executable, "-m", "kephex_es", "serve", "--index", news.name, "--url", engine_url, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            [url] = re.findall(r"http://127.0.0.1:\d+/", process.stderr.readline())
            assert get(url, "index")["documents"] == len(records)
        finally:
            process.terminate()
        assert process.stderr.read() == ""


def test_serve_needs_its_index_and_its_extra(kephex, engine_url, monkeypatch):
    outcome = kephex("serve", "--index", "kephex-test-absent", "--url", engine_url)
    assert (outcome.status, "no index 'kephex-test-absent'" in outcome.err) == (1, True)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "[web]" in kephex("serve", "--index", "kephex-test-absent", "--url", engine_url).err
