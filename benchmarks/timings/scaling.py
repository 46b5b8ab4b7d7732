"""The two ends of the scale: what the smallest job costs, and how the cost grows."""

import os
import subprocess
import tempfile
import time
from functools import partial

from timings.bench import LARGE, SMALL, Bench
from timings.clock import KEPHEX, run, seconds
from timings.extracting import BOOK_WORDS, extract_all
from timings.tables import at_most, row, table


def growth(bench: Bench) -> None:
    """Ten times the documents, and one document ten times as long."""
    inputs = bench.inputs
    pairs = {
        "`extract`, abstracts": [bench.abstracts(size) for size in (SMALL, LARGE)],
        "`extract`, one document": [inputs.book(inputs.scaled(BOOK_WORDS) * times) for times in (1, 10)],
    }
    table("Ten times the input, without start-up", "Job", "Words", "Seconds", "Words", "Seconds", "Times as long")
    extract_all(inputs.page().path)
    for name, (small, large) in pairs.items():
        short, long = (seconds(partial(extract_all, each.path), bench.rounds) for each in (small, large))
        row(name, small.words, short, large.words, long, at_most(long / short, 12))
    times = [bench.loaded(size)[1] for size in (SMALL, LARGE)]
    start_up = run(bench.on(bench.new_index(), "index", inputs.page().path))
    short, long = (taken - start_up for taken in times)
    small, large = pairs["`extract`, abstracts"]
    verdict = at_most(long / short, 12) if min(short, long) > 0 else "too short to tell from start-up"
    row("`index`, abstracts", small.words, short, large.words, long, verdict)


def start_up(bench: Bench) -> None:
    """Start-up, and the one-time compile."""
    index, page, rounds = bench.new_index(), bench.inputs.page().path, bench.rounds + 1
    run(bench.on(index, "index", page))
    table("Start-up", "Command", "Seconds")
    row("`--help`", at_most(run([*KEPHEX, "--help"], rounds), 0.3))
    row("`facets`", at_most(run(bench.on(index, "facets"), rounds), 1))
    row("`extract` on one page", at_most(bench.start_up(), 1.5))
    with tempfile.TemporaryDirectory() as empty:
        command, start = list(map(str, bench.on(bench.new_index(), "index", page))), time.perf_counter()
        said = subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": empty}, capture_output=True, check=True)
        taken = time.perf_counter() - start
    notice = "says so" if b"Compiling" in said.stderr else "**does not say so**"
    row(f"The first `index`, which compiles and {notice}", at_most(taken, 60))
