"""The cluster is not ours alone: it has templates and pipelines, and may be older or hosted."""

import json
import re
from dataclasses import replace

import pytest

from kephex_es import EngineError, UsageError
from kephex_es.engine import path
from kephex_es.engine.dialect import Dialect
from kephex_es.layout import Layout, fields_of, state_index
from support.indices import ARTICLES, exists, fates, indices, stored
from support.proxy import Reply, rewrite

FEW = ARTICLES[:5]


@pytest.fixture
def template(connection, index_name):
    """Sets a template for all the indices of the test."""
    target = path("_index_template", index_name)
    yield lambda **body: connection.request("PUT", target, {"index_patterns": [f"{index_name}*"], "template": body})
    connection.request("DELETE", target)


def refusal(reason):
    return Reply.of({"error": {"type": "illegal_argument_exception", "reason": reason}}, 400)


def test_a_template_does_not_change_what_is_stored(index, connection, template):
    template(
        settings={"index.default_pipeline": "absent", "index.final_pipeline": "absent"},
        aliases={f"{index.name}-all": {}},
    )
    assert fates(index.add(FEW)) == (5, 0, 0, 0)
    assert index.rebuild().indexed == 5
    held = {id: fields_of(source) for id, source in stored(connection, index.name).items()}
    assert held == {article["id"]: article for article in FEW}
    assert not exists(connection, path(f"{index.name}-all"))


@pytest.mark.parametrize("source", [{"excludes": ["text"]}, {"enabled": False}])
def test_a_template_that_would_lose_text_is_refused(index, connection, template, source):
    template(mappings={"_source": source})
    with pytest.raises(EngineError, match=r"An index template stands in the way.*_source"):
        index.add(FEW)
    assert not indices(connection, index.name)


def test_a_template_that_requires_routing_is_overruled_or_named(index, connection, template):
    template(mappings={"_routing": {"required": True}})
    if connection.dialect.name == "opensearch":
        assert index.add(FEW).indexed == 5
    else:
        with pytest.raises(EngineError, match="An index template stands in the way"):
            index.add(FEW)


def test_enriching_leaves_an_application_its_alias(index, connection, template):
    alias = f"{index.name}-app"
    template(aliases={alias: {}})
    connection.request("PUT", path(index.name, "_doc", "1"), FEW[0])
    assert index.enrich().indexed == 1
    connection.request("PUT", path(alias, "_doc", "2"), FEW[1], {"refresh": True})
    assert stored(connection, alias).keys() == {"1", "2"}


def test_a_document_that_a_pipeline_drops_has_failed(proxied, proxy):
    def drop_first(reply):
        reply["items"][0]["index"] = {"status": 200, "result": "noop"}
        return reply

    proxied.add(ARTICLES[5])
    proxy.inject(rewrite(drop_first), f"{Layout.read(proxied.connection, proxied.name).index}/_bulk")
    assert fates(proxied.add(FEW)) == (4, 0, 0, 1)
    assert all("items.*.result" in request.path for request in proxy.requests if "/_bulk" in request.path)


def test_a_serverless_engine_that_hides_its_kind(proxied, proxy):
    def serverless(request, forward):
        settings = json.loads(request.body).get("settings", {}) if request.method == "PUT" else {}
        if chosen := [key for key in settings if key.endswith(("shards", "replicas"))]:
            return refusal(f"Settings [{','.join(chosen)}] are not available when running in serverless mode")
        return forward(request)

    proxy.inject(serverless, state_index(proxied.name), times=None)
    assert proxied.add(FEW).indexed == proxied.rebuild().indexed == 5


@pytest.mark.parametrize("command", ["add", "enrich"])
def test_an_index_from_before_8_11_gets_rank_features(proxied, proxy, command):
    """The engine's version is hidden or later, so only a refusal or the index's own version tells."""

    def old(request, forward):
        if b'"sparse_vector"' in request.body:
            return refusal("The [sparse_vector] field type is no longer supported.")
        if b'"rank_features"' in request.body:
            return refusal("far enough")  # not every test engine has this type
        reply = forward(request)
        return replace(reply, body=re.sub(rb'(version.created":")\d+', rb"\g<1>8050099", reply.body))

    if command == "enrich":
        proxied.connection.request("PUT", path(proxied.name, "_doc", "1"), FEW[0])
    proxied.connection.dialect = Dialect("elasticsearch")
    proxy.inject(old, proxied.name, times=None)
    with pytest.raises(EngineError, match="far enough"):
        proxied.add(FEW) if command == "add" else proxied.enrich()


def test_rejects_are_private_and_never_go_into_another_file(index, tmp_path):
    source = tmp_path / "articles.jsonl"
    source.write_text(content := f"{json.dumps(FEW[0])}\nnot json\n")
    with pytest.raises(UsageError, match="something other than failed records"):
        index.add(source, rejects=source)
    assert source.read_text() == content

    rejects = tmp_path / "rejects.jsonl"
    assert index.add(source, rejects=rejects).failed == index.add(source, rejects=rejects).failed == 1
    assert len(rejects.read_text().splitlines()) == 2
    assert rejects.stat().st_mode & 0o077 == 0


def test_a_rebuild_keeps_what_the_users_own_queries_rest_on(index, connection):
    index.add(FEW)
    tuned = {"index.mapping.total_fields.limit": "2000", "index.max_result_window": "50000"}
    connection.request("PUT", path(index.name, "_settings"), tuned)
    runtime = {"section": {"type": "keyword"}} if connection.dialect.name == "elasticsearch" else None
    if runtime:
        connection.request("PUT", path(index.name, "_mapping"), {"runtime": runtime})
    index.rebuild()
    [described] = connection.request("GET", path(index.name), params={"flat_settings": True}).values()
    assert described["settings"].items() >= tuned.items()
    assert described["mappings"].get("runtime") == runtime
