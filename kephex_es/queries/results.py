"""What queries return. `dataclasses.asdict` of a result is its `--json` form."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kephex_es.keyphrases import Keyphrase
from kephex_es.metadata import Kind

Interval = Literal["day", "week", "month", "quarter", "year"]


@dataclass(frozen=True, slots=True)
class Field:
    """One of the user's own fields that can be filtered on and counted."""

    name: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Facet:
    """A keyphrase, and how many of the selected documents have it."""

    phrase: str
    count: int
    overall: int | None = None
    """For distinctive phrases: how many documents of the whole index have it."""


@dataclass(frozen=True, slots=True)
class Value:
    """A value of one of the user's fields, and how many of the selected documents have it."""

    value: str
    count: int


@dataclass(frozen=True, slots=True)
class Period:
    """The selected documents dated from `start` up to, but not including, `end` (``2021-04-01``, in UTC)."""

    start: str
    end: str
    count: int


@dataclass(frozen=True, slots=True)
class Timeline:
    """The selected documents over time, with no period left out."""

    field: str
    interval: Interval
    periods: list[Period]


@dataclass(frozen=True, slots=True)
class Facets:
    """What the selected documents are about."""

    total: int
    facets: list[Facet]
    error_bound: int = 0
    """The most that a count can be too low. Always 0 on one shard."""
    fields: dict[str, list[Value]] = field(default_factory=dict)
    timeline: Timeline | None = None


@dataclass(unsafe_hash=True)  # a page has a hundred, and frozen ones with slots take twice as long to make and send
class Segment:
    """A piece of plain text. Joined in order, the segments of a passage are the passage."""

    text: str
    match: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    """A document that a search found."""

    id: str
    title: str
    score: float
    phrases: list[str]
    title_segments: list[Segment]
    snippet: list[Segment]
    """The passage that matches best, or else the opening."""
    fields: dict[str, Any]
    """The values of the fields that were asked for."""


@dataclass(frozen=True, slots=True)
class Page:
    """One page of a search."""

    total: int
    hits: list[Hit]
    offset: int = 0
    facets: Facets | None = None


@dataclass(frozen=True, slots=True)
class Relative:
    """A related document, and why it is related."""

    id: str
    title: str
    score: float
    shared: list[str]
    """Keyphrases in common, the most telling first."""
    words: list[str]
    """Other words in common, the most telling first."""
    copies: list[str]
    """Ids of near-copies of this document, which were left out of the list."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A document as the index holds it."""

    id: str
    title: str
    text: str
    keyphrases: list[Keyphrase]
    fields: dict[str, Any]
    """The user's other fields."""
    acronyms: dict[str, str] = field(default_factory=dict)
    """For each acronym that is joined to one of the keyphrases, that keyphrase."""


@dataclass(frozen=True, slots=True)
class Mark:
    """Where a keyphrase stands in a text: ``text[start:end]``, counted in code points."""

    start: int
    end: int
    phrase: str


@dataclass(frozen=True, slots=True)
class Link:
    """Two keyphrases that occur in the same documents."""

    source: str
    target: str
    count: int
    strength: float
    """Documents with both, over the geometric mean of the documents with each: above 0, at most 1."""


@dataclass(frozen=True, slots=True)
class PhraseMap:
    """The leading keyphrases of a selection and how they go together."""

    total: int
    phrases: list[Facet]
    links: list[Link]
