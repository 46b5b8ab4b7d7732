"""What the sections share: inputs, the fastest peer, and indices that are loaded once."""

import os
import secrets
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from kephex_es.engine import Address, Connection, connect, path
from kephex_es.errors import NotFoundError
from kephex_es.index import Index
from timings import peers
from timings.clock import KEPHEX, Command, cores, run, seconds
from timings.inputs import Input, Inputs

SMALL, LARGE, HUGE = 20_000, 200_000, 1_000_000
PROBE_WORDS = 60_000


@dataclass
class Bench:
    inputs: Inputs
    url: str | None
    rounds: int
    cleanup: ExitStack
    _peer_rates: dict[str, dict[str, float]] = field(default_factory=dict)
    _loaded: dict[int, tuple[Index, float]] = field(default_factory=dict)

    @property
    def output(self) -> Path:
        return self.inputs.folder / "output.jsonl"

    def extract(self, source: Path, *options: str | int) -> Command:
        return [*KEPHEX, "extract", source, "-o", self.output, *options]

    def peer(self, name: str, source: Path, *destination: str) -> Command:
        return [sys.executable, "-P", peers.__file__, name, source, *(destination or [self.output])]

    def start_up(self, *options: str | int) -> float:
        """The seconds that `extract` takes on one page. A round more than usual leaves room for compiling."""
        return run(self.extract(self.inputs.page().path, *options), self.rounds + 1)

    def peer_rates(self, collection: str) -> dict[str, float]:
        """Each peer's words a second on one core, on a sample of `collection`, the fastest first."""
        if collection not in self._peer_rates:
            sample = self.inputs.sample(self.inputs.collection(collection), self.inputs.scaled(PROBE_WORDS))
            times = {}
            with cores(1):
                for name in peers.NAMES:
                    probe = partial(peers.write, peers.extractor(name), sample.path, Path(os.devnull))
                    times[name] = seconds(probe, 1 if name == "yake" else self.rounds)
            self._peer_rates[collection] = {name: sample.words / times[name] for name in sorted(times, key=times.get)}
        return self._peer_rates[collection]

    def fastest_peer(self, collection: str) -> str:
        return next(iter(self.peer_rates(collection)))

    @cached_property
    def connection(self) -> Connection:
        return connect(Address(self.url))

    def on(self, index: Index, *arguments: str | Path) -> Command:
        return [*KEPHEX, *arguments, "--index", index.name, "--url", self.connection.url]

    def new_index(self) -> Index:
        index = Index(_scratch_name(), connection=self.connection)
        self.cleanup.callback(_drop, index)
        return index

    def plain_name(self) -> str:
        """For an index that kephex-es does not make."""
        name = _scratch_name()
        self.cleanup.callback(self.remove, name)
        return name

    def remove(self, name: str) -> None:
        self.connection.request("DELETE", path(name), params={"ignore_unavailable": True})

    def abstracts(self, size: int) -> Input:
        return self.inputs.generated(self.inputs.scaled(size))

    def settle(self) -> None:
        """Wait until the engine has finished merging what was loaded, and searches the merged segments."""
        ours = "/kephex-benchmark-*,kephex-eval-*"
        while self.connection.request("GET", f"{ours}/_stats/merge")["_all"]["total"]["merges"]["current"]:
            time.sleep(0.5)
        self.connection.request("POST", f"{ours}/_refresh")

    def loaded(self, size: int) -> tuple[Index, float]:
        """An index of generated abstracts, and the seconds that `kephex index` took to fill it."""
        if size not in self._loaded:
            if not self._loaded:  # neither the compiler nor a cold engine is to be timed
                run(self.on(self.new_index(), "index", self.abstracts(SMALL // 4).path))
            index = self.new_index()
            self._loaded[size] = index, run(self.on(index, "index", self.abstracts(size).path))
        return self._loaded[size]


def _scratch_name() -> str:
    return f"kephex-benchmark-{secrets.token_hex(4)}"


def _drop(index: Index) -> None:
    with suppress(NotFoundError):
        index.drop()
