"""The requests of docs/without-kephex.md, sent as the page writes them."""

import json
import re
import shlex
from pathlib import Path

import pytest

from kephex_es.layout import Layout
from kephex_es.queries import Mix
from kephex_es.queries.related import PHRASES_EACH

PAGE = (Path(__file__).parents[2] / "docs" / "without-kephex.md").read_text("utf-8")
FACETS, DRILL_DOWN, ONE_REQUEST, READ, SPARSE_VECTOR, RANK_FEATURES = re.findall(r"```sh\n(curl .*?)\n```", PAGE, re.S)
SEED = "coral-bleaching"


@pytest.fixture
def curl(news):
    def send(command):
        words = shlex.split(command)
        target = words[2].replace("$URL/kephex-demo", f"/{news.name}")
        if "-d" in words:
            return news.connection.request("POST", target, json.loads(words[-1]))
        return news.connection.request("GET", target)

    return send


def counted(reply):
    return [(bucket["key"], bucket["doc_count"]) for bucket in reply["aggregations"]["phrases"]["buckets"]]


def found(reply):
    return [hit["_id"] for hit in reply["hits"]["hits"]]


def test_facets_are_ours(news, curl):
    assert counted(curl(FACETS)) == [(facet.phrase, facet.count) for facet in news.facets(size=10).facets]
    ours = news.facets(phrases=["coral bleaching"], size=10).facets
    assert counted(curl(DRILL_DOWN)) == [(facet.phrase, facet.count) for facet in ours] != []


def test_one_request_comes_close(news, curl):
    assert len(set(found(curl(ONE_REQUEST))[:5]) & {relative.id for relative in news.related(SEED, size=5)}) >= 3


def test_the_recipe_gives_our_list(news, curl):
    is_sparse = Layout.read(news.connection, news.name).weights_type == "sparse_vector"
    example = SPARSE_VECTOR if is_sparse else RANK_FEATURES
    assert any(hit.get("matched_queries") == ["coral bleaching"] for hit in curl(example)["hits"]["hits"])

    profile, body = curl(READ)["_source"]["kephex"], json.loads(shlex.split(example)[-1])
    clause = json.dumps(body["query"]["bool"]["should"][1])
    assert f"{Mix().phrases:g} times the weight" in PAGE
    body["query"]["bool"]["should"] = [{"match": {"kephex.terms": profile["terms"]}}] + [
        json.loads(re.sub(r'(?<="boost": )[\d.]+', str(Mix().phrases * weight), clause).replace("coral bleaching", key))
        for key, weight in list(profile["weights"].items())[:PHRASES_EACH]
    ]
    reply = news.connection.request("POST", f"/{news.name}/_search", body)
    assert found(reply) == [relative.id for relative in news.related(SEED)]
