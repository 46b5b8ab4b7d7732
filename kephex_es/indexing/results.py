"""What writing to an index returns. `dataclasses.asdict` gives what ``--json`` prints."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Report:
    """What became of each record: read = indexed + unchanged + superseded + failed."""

    index: str
    read: int
    indexed: int
    unchanged: int
    superseded: int
    """Replaced by a later record with the same id in the same run."""
    failed: int
    rejects: str | None = None
    """The file that holds each failed record, with its origin and the reason."""
    languages: dict[str, int] = field(default_factory=dict)
    """The languages of the documents that were ranked, the commonest first."""


@dataclass(frozen=True)
class Deletion:
    index: str
    deleted: int
    missing: list[str]
    """The ids that the index did not hold."""


@dataclass(frozen=True)
class Status:
    index: str
    generation: str
    """The concrete index behind the name."""
    format: int
    enriched: bool
    documents: int
    without_keyphrases: int
    """Documents that were written by something else, and wait for `enrich` or `rebuild`."""
    languages: dict[str, int]
    method: str
    model_documents: int
    """The documents counted in the corpus model: all of them, or a sample of a large collection."""
    model_words: int
    changes: int
    """Documents added, changed or deleted since all were last ranked together."""
    drift: float
    """`changes` as a share of the documents that were ranked then."""
    rebuild_advised: bool
    writer: str | None
    """The machine of a run that is writing now."""
    broken_off: bool
    """Whether the last run stopped before it had written everything."""
