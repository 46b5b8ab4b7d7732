"""Extraction: beside the peers, by method, and in a loop."""

from collections import deque
from functools import partial
from itertools import islice
from math import sqrt
from operator import sub
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple, get_args

import kephex_es
from kephex_es.settings import Method
from timings import peers
from timings.bench import Bench
from timings.clock import cores, run, run_twice_at_once, seconds
from timings.inputs import COLLECTIONS, Input
from timings.tables import at_least, row, table

BOOK_WORDS = 200_000
LOOP_CALLS = 200
TURNS = 8


class _Turns(NamedTuple):
    """The seconds that each turn took on one page, which is the start-up, and on the whole collection."""

    start: list[float]
    whole: list[float]

    @property
    def net(self) -> list[float]:
        return list(map(sub, self.whole, self.start, strict=True))


def beside_peers(bench: Bench) -> None:
    """`extract` on one core and on two, beside the fastest peer."""
    table(
        "`extract` on one core, in words a second",
        *("Collection", "Words", "Fastest peer", "Its rate", "kephex", "Times the peer", "Start-up, s: kephex / peer"),
    )
    gains = []
    bench.start_up()
    for name in COLLECTIONS:
        source, peer = bench.inputs.collection(name), bench.fastest_peer(name)
        one, two, apart = _by_workers(bench, source)
        with cores(1):
            their_start = run(bench.peer(peer, bench.inputs.page().path), bench.rounds)
            theirs = source.words / (run(bench.peer(peer, source.path)) - their_start)
            theirs = max(theirs, bench.peer_rates(name)[peer])  # the peer gets the better of its two measurements
        if min(fmean(one.net), fmean(two.net), fmean(apart.net)) <= 0:
            row(name, source.words, "Too short to tell from start-up. Raise `--scale`.")
            continue
        ours, start_ups = source.words / fmean(one.net), f"{fmean(one.start):.2f} / {their_start:.2f}"
        row(name, source.words, peer, theirs, ours, at_least(ours / theirs, 2), start_ups)
        gain, error = _ratio_of_means(one.net, two.net)
        most, its_error = _ratio_of_means([2 * net for net in one.net], apart.net)
        gains.append((name, ours * gain, at_least(gain, 1.7), f"{error:.2f}", most, f"{its_error:.2f}"))
    table(
        "Two workers",
        *("Collection", "Words a second", "Times one worker", "Standard error", "Two separate runs", "Standard error"),
    )
    for gain_row in gains:
        row(*gain_row)
    table("Every peer on a sample, one core, in words a second", "Peer", *COLLECTIONS)
    for peer in peers.NAMES:
        row(peer, *(bench.peer_rates(name)[peer] for name in COLLECTIONS))


def _by_workers(bench: Bench, source: Input) -> tuple[_Turns, ...]:
    """One worker, on each of two cores in turn; two workers; and two separate runs, which show what two cores can give.

    They take many turns, or a change in the machine's pace would decide their ratios. All turns count: on a shared
    host, one core is undisturbed far more often than two are.
    """
    ways = [(1, 1, run), (2, 2, run), (2, 1, run_twice_at_once)]
    turns = tuple(_Turns([], []) for _ in ways)
    for turn in range(TURNS * bench.rounds):
        for (count, workers, timed), own in zip(ways, turns, strict=True):
            with cores(count, skipping=turn % 2 if count == 1 else 0):
                own.start.append(timed(bench.extract(bench.inputs.page().path, "--workers", workers)))
                own.whole.append(timed(bench.extract(source.path, "--workers", workers)))
    return turns


def _ratio_of_means(above: list[float], below: list[float]) -> tuple[float, float]:
    """With its standard error, for values that were measured in pairs."""
    ratio = fmean(above) / fmean(below)
    misses = [one - ratio * other for one, other in zip(above, below, strict=True)]
    return ratio, stdev(misses) / sqrt(len(misses)) / fmean(below)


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
