"""How a run works and reports, as opposed to what it stores."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from kephex_es.pipeline import ordered_map

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Given a pass's name and its total, if known, it yields the function to call with each amount done."""


def silence(message: str) -> None:
    """Drop `message`."""


def no_progress(description: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


@dataclass(frozen=True)
class RunOptions:
    workers: int | None = None
    rejects: Path | str | None = None
    notify: Callable[[str], None] = silence
    progress: Progress = no_progress

    def map(self, description: str, step: Callable[[Item], Result], items: dict[Item, int]) -> Iterator[Result]:
        """Apply `step` to each item on the workers, showing progress by the number of documents in each."""
        with (self.progress if items else no_progress)(description, sum(items.values())) as advance:
            results: Iterable[Result] = ordered_map(step, items, self.workers)
            for result, size in zip(results, items.values(), strict=True):
                advance(size)
                yield result
