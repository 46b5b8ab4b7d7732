"""Everything that decides which keyphrases a document gets."""

import base64
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self, get_args

from kephex_es.errors import UsageError

Method = Literal["blend", "teket", "soc-pmi", "tfidf"]
Weighting = Literal["tfidf", "mutual-information", "entropy", "variance"]
Ranker = Literal["sum", "log", "soc-pmi"]
Neighbours = Literal["frequency", "branching"]
Restart = Literal["document", "collection"]

_CHOICES = {"method": Method, "weighting": Weighting, "ranker": Ranker, "neighbours": Neighbours, "restart": Restart}


@dataclass(frozen=True)
class Vocabulary:
    """The user's say in which phrases are used. Any form of a phrase stands for all its forms."""

    block: tuple[str, ...] = ()
    """Never keyphrases."""
    keep: tuple[str, ...] = ()
    """Keyphrases wherever they occur."""
    synonyms: tuple[tuple[str, ...], ...] = ()
    """Groups that count as one phrase, shown as the group's first."""


@dataclass(frozen=True)
class Settings:
    """How keyphrases are chosen. An index stores its settings, and later runs reuse them."""

    method: Method = "blend"
    language: str | None = None
    """An ISO 639-1 code; by default each document's language is detected."""
    vocabulary: Vocabulary = Vocabulary()
    model: bytes | None = field(default=None, repr=False)
    """A ranker made by `train`, in place of the shipped one."""
    lsaf: int | None = None
    """TeKET: the fewest times that a candidate must be seen; by default it follows the document's length."""
    mamu: int | None = None
    """TeKET: the lowest cohesiveness that a node may have; by default it follows the document's length."""
    weighting: Weighting = "variance"
    """SOC-PMI: the word weights that PageRank restarts from."""
    ranker: Ranker = "soc-pmi"
    """SOC-PMI: how word ranks become a phrase's score."""
    neighbours: Neighbours = "frequency"
    """SOC-PMI: how many neighbours a word has, by the paper's equation 12 or 13."""
    restart: Restart = "document"
    """SOC-PMI: whether PageRank restarts at each document's words, or once for the collection as in the paper."""

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in get_args(choices):
                raise UsageError(f"Unknown {name} {value!r}. Choose from: {', '.join(get_args(choices))}.")
        for name in ("lsaf", "mamu"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise UsageError(f"{name} must be 1 or more, not {value}.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"model": self.model and base64.b64encode(self.model).decode()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        lists = stored["vocabulary"]
        vocabulary = Vocabulary(tuple(lists["block"]), tuple(lists["keep"]), tuple(map(tuple, lists["synonyms"])))
        model = stored["model"] and base64.b64decode(stored["model"])
        return replace(cls(**stored), vocabulary=vocabulary, model=model)
