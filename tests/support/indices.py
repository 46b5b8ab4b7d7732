"""Documents to index, and plain requests that show what an engine really holds."""

import json
from collections import defaultdict

from kephex_es.cli.demo import SAMPLE
from kephex_es.engine import path, scroll
from kephex_es.errors import NotFoundError
from kephex_es.layout import Layout
from kephex_es.store import load_counts

ARTICLES = [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]


def write_lines(file, records):
    file.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
    return file


def exists(connection, target):
    try:
        connection.request("GET", target)
    except NotFoundError:
        return False
    return True


def stored(connection, name):
    """The `_source` of each document that a search finds, by id."""
    return {hit["_id"]: hit["_source"] for page in scroll(connection, name) for hit in page}


def matching(connection, name, query):
    reply = connection.request("POST", path(name, "_search"), {"query": query, "size": 1000, "_source": False})
    return {hit["_id"] for hit in reply["hits"]["hits"]}


def indices(connection, name):
    """The concrete indices that belong to `name`."""
    return set(connection.request("GET", path(f"{name}*", "_alias"), params={"expand_wildcards": "all"}))


def model(connection, name):
    return load_counts(connection, Layout.read(connection, name)).to_bytes()


def facet_values(sources):
    """The forms that each identity has among `sources`."""
    forms = defaultdict(set)
    for source in sources.values():
        for key, phrase in zip(source["kephex"]["keys"], source["kephex"]["phrases"], strict=True):
            forms[key].add(phrase)
    return forms


def fates(report):
    """Indexed, unchanged, superseded and failed, which must add up to what was read."""
    counts = (report.indexed, report.unchanged, report.superseded, report.failed)
    assert sum(counts) == report.read
    return counts


def found(index, query="", where=()):
    return {hit.id for hit in index.search(query, where=where, size=100).hits}
