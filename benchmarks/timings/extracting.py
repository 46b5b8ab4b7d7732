"""Extraction: beside the peers, by method, and in a loop."""

from collections import defaultdict, deque
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import get_args

import kephex_es
from kephex_es.settings import Method
from timings import peers
from timings.bench import Bench
from timings.clock import cores, run, seconds
from timings.inputs import COLLECTIONS, Input
from timings.tables import at_least, row, table

BOOK_WORDS = 200_000
LOOP_CALLS = 200
TURNS = 8


def beside_peers(bench: Bench) -> None:
    """`extract` on one core and on two, beside the fastest peer."""
    table(
        "`extract`, in words a second",
        *("Collection", "Words", "Fastest peer", "Its rate", "kephex, one core", "Times the peer"),
        *("Two workers", "Times one worker", "Start-up, s: kephex / peer"),
    )
    for name in COLLECTIONS:
        source, peer = bench.inputs.collection(name), bench.fastest_peer(name)
        (one, our_start), (two, _) = _by_workers(bench, source)
        with cores(1):
            their_start = run(bench.peer(peer, bench.inputs.page().path), bench.rounds)
            theirs = source.words / (run(bench.peer(peer, source.path)) - their_start)
            theirs = max(theirs, bench.peer_rates(name)[peer])  # the peer gets the better of its two measurements
        if min(one, two) <= 0:
            row(name, source.words, "Too short to tell from start-up. Raise `--scale`.")
            continue
        row(
            *(name, source.words, peer, theirs, one, at_least(one / theirs, 2)),
            *(two, at_least(two / one, 1.7), f"{our_start:.2f} / {their_start:.2f}"),
        )
    table("Every peer on a sample, one core, in words a second", "Peer", *COLLECTIONS)
    for peer in peers.NAMES:
        row(peer, *(bench.peer_rates(name)[peer] for name in COLLECTIONS))


def _by_workers(bench: Bench, source: Input) -> list[tuple[float, float]]:
    """The words a second, and the seconds of start-up, with one worker and with two.

    These runs are so short that a change in the machine's pace would decide their ratio, so they take many turns.
    """
    times = defaultdict(list)
    for _, workers, file in product(range(TURNS * bench.rounds), (1, 2), (bench.inputs.page(), source)):
        with cores(workers):
            times[workers, file is source].append(run(bench.extract(file.path, "--workers", workers)))
    best = [(min(times[workers, True]), min(times[workers, False])) for workers in (1, 2)]
    return [(source.words / (whole - start), start) for whole, start in best]


def by_method(bench: Bench) -> None:
    """Each method on documents of every size, through the command line and Python."""
    inputs = bench.inputs
    sources = {
        "tweets": inputs.tweets(),
        **{name: inputs.sample(inputs.collection(name), 1_000_000) for name in ("abstracts", "papers")},
        "one book": inputs.book(inputs.scaled(BOOK_WORDS)),
    }
    table("Methods on one core, in words a second", "Method", "Through", *sources)
    with cores(1):
        for method in get_args(Method):
            options = ("--method", method, "--workers", 1)
            commands = (bench.extract(source.path, *options) for source in sources.values())
            bench.start_up(*options)
            rates = (source.words / run(command) for source, command in zip(sources.values(), commands, strict=True))
            row(f"`{method}`", "CLI, with start-up", *rates)
            call = partial(extract_all, method=method, workers=1)
            call(inputs.page().path)
            row(f"`{method}`", "Python", *(each.words / seconds(partial(call, each.path)) for each in sources.values()))
    _in_a_loop(bench)


def _in_a_loop(bench: Bench) -> None:
    inputs, peer = bench.inputs, bench.fastest_peer("abstracts")
    calls = {f"`{method}`": partial(kephex_es.extract, method=method) for method in get_args(Method)}
    sources = {"tweets": inputs.tweets(), **{name: inputs.collection(name) for name in COLLECTIONS}}
    texts = [[record["text"] for record in islice(each, inputs.scaled(LOOP_CALLS))] for each in sources.values()]
    table("`extract(text)` in a loop, in ms a call", "Method", *sources)
    with cores(1):
        for name, call in (calls | {peer: peers.extractor(peer)}).items():
            call(texts[0][0])
            row(name, *(1000 * seconds(partial(deque, map(call, own), 0)) / len(own) for own in texts))


def extract_all(source: Path, **options: str | int) -> None:
    deque(kephex_es.extract(source, **options), 0)
