"""Queries at the engine's own limits, and on an index with replicas."""

import re

import pytest

from kephex_es import Index, UsageError


def test_a_filter_takes_thousands_of_values(news, records):
    assert news.search(where={"views": list(range(5_000))}).total == sum("views" in record for record in records)
    assert news.search(where={"tags": ["all", *(f"tag {number}" for number in range(5_000))]}).total > 0


def test_too_many_clauses_are_a_usage_error(news):
    with pytest.raises(UsageError, match="Use fewer words, phrases or conditions"):
        news.search(where=[f"views>{number}" for number in range(40_000)])


def test_the_pages_of_a_search_ask_the_same_replicas(news, proxy):
    with Index(news.name, proxy.url) as index:
        for query, offset in (("wind", 0), ("wind", 10), ("coral", 0)):
            index.search(query, offset=offset)
    first, second, other = re.findall(r"preference=(\S+)", " ".join(request.path for request in proxy.requests))
    assert first == second != other
