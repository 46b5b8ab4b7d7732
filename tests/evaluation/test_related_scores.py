import json
import math
import re

import pytest

from kephex_es.errors import UsageError
from kephex_es.evaluation.related import ndcg, relatives, score_related
from kephex_es.sources import read

NOTES = [
    {"id": "a", "text": "Coral bleaching spread along the coast.", "topic": ["label-sea"]},
    {"id": "b", "text": "Divers mapped coral bleaching near islands.", "topic": ["label-sea", "label-travel"]},
    {"id": "c", "text": "Sourdough bread needs flour and salt.", "topic": "label-food"},
    {"id": "d", "text": "Bakers sell sourdough bread at dawn.", "topic": "label-food"},
    {"id": "e", "text": "A comet passed Jupiter.", "topic": []},
]


def test_ndcg_by_hand():
    assert ndcg(["a", "b"], {"a", "b"}) == 1
    assert ndcg([], {"a"}) == 0
    assert ndcg(["x", "a"], {"a", "b"}) == pytest.approx((1 / math.log2(3)) / (1 + 1 / math.log2(3)))
    assert ndcg([*"0123456789", "a"], {"a"}) == 0


def test_only_documents_with_a_relative_are_asked_about():
    groups = {"a": ["1"], "b": ["1", "2"], "c": ["2"], "d": ["3"], "e": []}
    assert relatives(groups) == {"a": {"b"}, "b": {"a", "c"}, "c": {"b"}}


def test_scores_come_from_the_text_alone_and_leave_nothing_behind(kephex, proxy, connection):
    lines = "\n".join(map(json.dumps, NOTES))
    outcome = kephex("eval", "-", "--group-field", "topic", "--url", proxy.url, "--json", input=lines)
    scores = {line["method"]: line["nDCG@10"] for line in outcome.json}
    assert scores == {"kephex": 100, "more_like_this": 0, "more_like_this, tuned": 100}
    assert not any(b"label-" in (request.body or b"") for request in proxy.requests)
    scratch = {name for request in proxy.requests for name in re.findall(r"kephex-eval-\w+", request.path)}
    left = [connection.request("GET", f"/{name}*", params={"expand_wildcards": "all"}) for name in scratch]
    assert left == [{}, {}]


def test_a_field_without_groups_is_named(connection):
    with pytest.raises(UsageError, match="'section'"):
        score_related(list(read(NOTES)), "section", connection)
