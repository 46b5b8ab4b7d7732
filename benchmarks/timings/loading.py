"""Indexing: beside a peer and a plain bulk load, a small addition, and memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import orjson

from kephex_es.engine import Action, Connection, bulk, path, scroll
from kephex_es.index import Index
from kephex_es.indexing.mapping import shipped
from kephex_es.layout import Layout
from timings.bench import HUGE, LARGE, Bench
from timings.clock import run, run_watched, seconds
from timings.tables import at_least, at_most, row, table

PEER_SHARE = 5
"""The peer loads one in this many of the documents. It has no pass over the collection, so its rate is steady."""
ADDED = 10


def beside_bulk(bench: Bench) -> None:
    """`index` beside the fastest peer feeding helpers.bulk and a bare bulk load; then adding ten documents."""
    source, part, peer = bench.abstracts(LARGE), bench.abstracts(LARGE // PEER_SHARE), bench.fastest_peer("abstracts")
    index, _ = bench.loaded(LARGE)
    turns = list(_by_turns(bench, index, source.path))
    bare, ours = map(median, zip(*turns, strict=True))
    theirs = run(bench.peer(peer, part.path, bench.connection.url, name := bench.plain_name()))
    bench.remove(name)
    our_rate, their_rate = source.documents / ours, part.documents / theirs

    table("From a file to searchable", "Loader", "Documents", "Seconds", "Documents a second", "kephex beside it")
    row("`kephex index`", source.documents, ours, our_rate, "")
    faster, longer = at_least(our_rate / their_rate, 2), at_most(ours / bare, 1.5)
    row(f"{peer} feeding `helpers.bulk`", part.documents, theirs, their_rate, f"times the rate: {faster}")
    row("Our finished documents in bulk", source.documents, bare, source.documents / bare, f"times as long: {longer}")
    table("Each turn, in seconds", "Bare load", "`kephex index`", "Times as long")
    for bare, ours in turns:
        row(bare, ours, ours / bare)
    _addition(bench, index, source.documents)


def memory(bench: Bench) -> None:
    """The resident memory of `extract` and `index` on a million abstracts."""
    source, index = bench.abstracts(HUGE), bench.new_index()
    bench.start_up()
    table("Memory", "Command", "Documents", "Words", "Seconds", "Peak resident, GB")
    for name, command in {
        "extract": bench.extract(source.path),
        "index": bench.on(index, "index", source.path),
    }.items():
        taken, peak = run_watched(command)
        row(f"`{name}`", source.documents, source.words, taken, at_most(peak / 1e9, 2))
    index.drop()


def _by_turns(bench: Bench, index: Index, source: Path) -> Iterator[tuple[float, float]]:
    """The seconds to load what `index` holds, already serialised, with the same mapping; and to index `source` anew.

    Each index is removed at once, so that its merges do not slow the next load.
    """
    connection, file = bench.connection, bench.inputs.folder / "finished"
    with file.open("wb") as lines:
        for page in scroll(connection, index.name):
            lines.writelines(b"%s %s\n" % (hit["_id"].encode(), orjson.dumps(hit["_source"])) for hit in page)
    body = shipped("documents") | {"mappings": Layout.read(connection, index.name).mapping}
    for _ in range(bench.rounds):
        bench.settle()
        connection.request("PUT", path(name := bench.plain_name()), body)
        bare = seconds(partial(_load, connection, name, file))
        bench.remove(name)
        ours = run(bench.on(again := bench.new_index(), "index", source))
        again.drop()
        yield bare, ours
    file.unlink()


def _load(connection: Connection, name: str, file: Path) -> None:
    def actions() -> Iterator[Action]:
        with file.open("rb") as lines:
            for id, _, source in (line[:-1].partition(b" ") for line in lines):
                yield Action(id.decode(), source)

    for receipt in bulk(connection, name, actions()):
        assert not receipt.failures, receipt.failures[0].reason
    connection.request("POST", path(name, "_refresh"))


def _addition(bench: Bench, index: Index, size: int) -> None:
    def versions() -> int:
        """Each write to a document takes the next sequence number of its shard."""
        search = {"size": 0, "aggs": {"last": {"max": {"field": "_seq_no"}}}}
        return int(
            bench.connection.request("POST", path(index.name, "_search"), search)["aggregations"]["last"]["value"]
        )

    added, before = bench.inputs.first("abstracts", ADDED), versions()
    taken = run(bench.on(index, "index", added.path))
    table("A small addition", "Documents held", "Added", "Seconds, with start-up", "Documents written")
    row(size, added.documents, taken, at_most(versions() - before, ADDED))
