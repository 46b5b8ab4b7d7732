"""What extraction returns."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Position:
    """One occurrence of a keyphrase, in any form: `text[start:end]` or `title[start:end]`."""

    field: Literal["title", "text"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Reasons:
    """Why a phrase was chosen."""

    teket: float
    """Its TeKET weight; 0 if it survived in no KePhEx tree."""
    soc_pmi: float
    """Its score by SOC-PMI."""
    occurrences: int
    idf: float
    signals: dict[str, float]
    """For `blend`: what each kind of signal adds to the log odds, against the document's average candidate."""


@dataclass  # with slots, orjson would take twice as long over it
class Keyphrase:
    phrase: str
    score: float
    """In (0, 1]."""


@dataclass
class DetailedKeyphrase(Keyphrase):
    positions: list[Position] | None = None
    reasons: Reasons | None = None


@dataclass
class Extracted:
    """One document's keyphrases, best first."""

    id: str
    keyphrases: list[Keyphrase]
