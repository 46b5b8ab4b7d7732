"""How a run works and reports, as opposed to what it stores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kephex_es.pipeline.reporting import Notify, Progress, no_progress, silence

if TYPE_CHECKING:
    from kephex_es.indexing.ledger import Mask
    from kephex_es.pipeline.cluster import Cluster


class Pass:
    """The batches in which `masks` choose any document, by their numbers."""

    def __init__(self, description: str, masks: "Iterable[Mask]") -> None:
        self.description = description
        self.chosen = {position: mask for position, mask in enumerate(masks) if mask.any()}


@dataclass(frozen=True)
class RunOptions:
    workers: int | None = None
    rejects: Path | str | None = None
    notify: Notify = silence
    progress: Progress = no_progress
    cluster: "Cluster | None" = None

    def tracked[Result](self, work: Pass, results: Iterable[Result]) -> Iterator[Result]:
        """`results`, one for each batch of `work`, showing progress by the number of documents in each."""
        sizes = [int(mask.sum()) for mask in work.chosen.values()]
        with (self.progress if sizes else no_progress)(work.description, sum(sizes)) as advance:
            for result, size in zip(results, sizes, strict=True):
                advance(size)
                yield result
