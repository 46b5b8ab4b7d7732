"""Queries: `related` beside `more_like_this`, and what each way of asking adds to the engine's own time."""

import random
import shutil
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import median

import orjson
import urllib3
from playwright.sync_api import sync_playwright

from explorer import WARM_UP, interactions, served
from kephex_es.documents import documents_of
from kephex_es.evaluation.related import DEPTH, MOST_QUESTIONS, compare, more_like_this
from kephex_es.index import Index
from kephex_es.queries import Reader
from kephex_es.sources import read
from timings.bench import LARGE, SMALL, Bench
from timings.clock import run, seconds
from timings.tables import at_most, row, table

ASKED = 40
PAGE_ROUNDS = 10
RIVAL = "more_like_this, tuned"
ENDPOINTS = {
    "facets": ("facets", "q"),
    "search": ("search", "q"),
    "suggest": ("suggest", "prefix"),
    "related": ("related", "id"),
    "show": ("document", "id"),
}

_http = urllib3.PoolManager()


def related(bench: Bench) -> None:
    """`related` by id beside tuned more_like_this, at 20,000 and 200,000 documents."""
    table(
        "`related` by id, in ms",
        *("Documents", "Median", "`more_like_this`", "Ratio", "95th percentile", "`more_like_this`", "Ratio"),
    )
    for size in (SMALL, LARGE):
        source, (index, _) = bench.abstracts(size), bench.loaded(size)
        ids = [record["id"] for record in source]
        asked = random.Random(0).sample(ids, min(len(ids), max(ASKED, bench.inputs.scaled(MOST_QUESTIONS))))
        with more_like_this(documents_of(read(source.path)), bench.connection, "en") as rivals:
            bench.settle()
            methods = {"kephex": partial(_related_ids, index), RIVAL: rivals[RIVAL]}
            ours, theirs = compare(methods, {id: {id} for id in asked})
        row(
            source.documents,
            *(ours.median_ms, theirs.median_ms, at_most(ours.median_ms / theirs.median_ms, 1)),
            *(ours.p95_ms, theirs.p95_ms, at_most(ours.p95_ms / theirs.p95_ms, 1)),
        )


def overheads(bench: Bench) -> None:
    """Each query by hand, through Python, HTTP and the command line; and the explorer page."""
    table("Queries, median ms", "Documents", "Query", "By hand", "Python", "HTTP", "Command, with start-up")
    for size in (SMALL, LARGE):
        index, _ = bench.loaded(size)
        bench.settle()
        phrases = [facet.phrase for facet in index.facets(size=WARM_UP + ASKED).facets]
        ids = [index.search(phrases=[phrase]).hits[0].id for phrase in phrases]
        values = {"q": phrases, "prefix": [phrase[:4] for phrase in phrases], "id": ids}
        with served(index) as site:
            for query, (_, parameter) in ENDPOINTS.items():
                by_hand, *others = _medians(index, site, query, values[parameter])
                command = 1000 * run(bench.on(index, query, values[parameter][0]), bench.rounds)
                limited = (at_most(taken, 1.3 * by_hand + 2) for taken in others)
                row(bench.abstracts(size).documents, f"`{query}`", by_hand, *limited, at_most(command, 1000))
            if size == LARGE:
                _page(site, index, phrases)


def _medians(index: Index, site: str, query: str, values: list[str]) -> list[float]:
    """By hand, through Python, through HTTP. The engine has seen each request before, so its caches favour none."""
    sent: list[tuple[str, str, object]] = []
    recorder = Reader(index.name, index.connection, on_request=lambda *request: sent.append(request))
    endpoint, parameter = ENDPOINTS[query]

    def by_hand() -> None:
        for method, path, body in sent:
            _call(method, index.connection.url + path, json=body)

    times, chance = defaultdict(list), random.Random(0)
    for value in values:
        sent.clear()
        getattr(recorder, query)(value)
        through_http = partial(_call, "GET", f"{site}api/{endpoint}", fields={parameter: value})
        ways: list[Callable[[], object]] = [by_hand, partial(getattr(index, query), value), through_http]
        for way in chance.sample(range(len(ways)), len(ways)):
            times[way].append(1000 * seconds(ways[way]))
    return [median(times[way][WARM_UP:]) for way in sorted(times)]


def _page(site: str, index: Index, phrases: list[str]) -> None:
    print("\n### The explorer page, on the larger index\n")
    if not (chromium := shutil.which("chromium")):
        print("Not measured: Chromium is not on the PATH.")
        return
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 1440, "height": 900})
        interactions(page, site, index, phrases[: WARM_UP + PAGE_ROUNDS])


def _related_ids(index: Index, id: str) -> list[str]:
    return [relative.id for relative in index.related(id, size=DEPTH)]


def _call(method: str, url: str, **options: object) -> None:
    reply = _http.request(method, url, **options)
    assert reply.status == 200, reply.data
    orjson.loads(reply.data)
