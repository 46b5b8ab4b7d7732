"""Everything that decides which keyphrases a document gets."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self, get_args

from kephex_es.errors import UsageError
from kephex_es.phrase_files import File, read_groups, read_phrases

Method = Literal["blend", "teket", "soc-pmi", "tfidf"]
Weighting = Literal["tfidf", "mutual-information", "entropy", "variance"]
Ranker = Literal["sum", "log", "soc-pmi"]
Neighbours = Literal["frequency", "branching"]
Restart = Literal["document", "collection"]

_CHOICES = {"method": Method, "weighting": Weighting, "ranker": Ranker, "neighbours": Neighbours, "restart": Restart}

MOST_LISTED = 100_000
LONGEST_LISTED = 300


@dataclass(frozen=True)
class Vocabulary:
    """The user's say in which phrases are used. Any form of a phrase stands for all its forms."""

    block: Sequence[str] = ()
    """Never keyphrases, even if they are also kept."""
    keep: Sequence[str] = ()
    """Keyphrases wherever they occur."""
    synonyms: Sequence[Sequence[str]] = ()
    """Groups that count as one phrase, shown as the group's first."""

    def __post_init__(self) -> None:
        """Put the lists in order, so that two that say the same are equal."""
        object.__setattr__(self, "block", tuple(sorted(set(_phrases(self.block)))))
        object.__setattr__(self, "keep", tuple(sorted(set(_phrases(self.keep)))))
        object.__setattr__(self, "synonyms", _groups(self.synonyms))
        if (size := len(self.block) + len(self.keep) + sum(map(len, self.synonyms))) > MOST_LISTED:
            raise UsageError(f"The lists have {size:,} phrases, and the limit is {MOST_LISTED:,}.")

    def __bool__(self) -> bool:
        return bool(self.block or self.keep or self.synonyms)

    def with_files(self, block: File | None = None, keep: File | None = None, synonyms: File | None = None) -> Self:
        """This vocabulary, with each list that has a file replaced by what the file says."""
        return type(self)(
            self.block if block is None else read_phrases(block),
            self.keep if keep is None else read_phrases(keep),
            self.synonyms if synonyms is None else read_groups(synonyms),
        )


def _phrases(given: Iterable[str]) -> list[str]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise UsageError(f"Expected a list of phrases, not {given!r}. For files, use Vocabulary().with_files(...).")
    phrases = []
    for phrase in given:
        if not isinstance(phrase, str) or len(phrase) > LONGEST_LISTED or "\0" in phrase:
            raise UsageError(f"A listed phrase must be text of up to {LONGEST_LISTED} characters, not {phrase!r:.80}.")
        phrases.append(" ".join(phrase.split()))
    return list(filter(None, phrases))


def _groups(given: Iterable[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
    """Groups with the same first phrase are one."""
    if isinstance(given, dict | str):
        raise UsageError('Expected groups of synonyms, each with its preferred phrase first: [["truck", "lorry"]].')
    groups: dict[str, set[str]] = {}
    preferred: dict[str, str] = {}
    for group in filter(None, map(_phrases, given)):
        for phrase in group:
            first = preferred.setdefault(phrase.casefold(), preferred.get(group[0].casefold(), group[0]))
            if first.casefold() != group[0].casefold():
                raise UsageError(
                    f"{phrase!r} is among the synonyms of both {first!r} and {group[0]!r}. "
                    "Put the two groups on one line, or take it out of one."
                )
            groups.setdefault(first, set()).add(phrase)
    return tuple((first, *sorted(group - {first})) for first, group in sorted(groups.items()))


@dataclass(frozen=True)
class Settings:
    """How keyphrases are chosen. An index stores its settings, and later runs reuse them."""

    method: Method = "blend"
    language: str | None = None
    """An ISO 639-1 code. By default, or with "auto", each document's language is detected."""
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
        if self.language == "auto":
            object.__setattr__(self, "language", None)
        if self.language is not None:
            from kephex_es.languages import check_code

            check_code(self.language)
        for name in ("lsaf", "mamu"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise UsageError(f"{name} must be 1 or more, not {value}.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"model": self.model and base64.b64encode(self.model).decode()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        model = stored["model"] and base64.b64decode(stored["model"])
        return replace(cls(**stored), vocabulary=Vocabulary(**stored["vocabulary"]), model=model)
