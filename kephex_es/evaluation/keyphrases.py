"""Scoring keyphrase lists against labelled documents, by exact match of Porter stems."""

import ast
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache

from kephex_es import sources
from kephex_es.documents import Document, documents_of
from kephex_es.errors import SourceError
from kephex_es.pipeline.reporting import Notify

CUTOFFS = (5, 10, 15)

Gold = set[frozenset[str]]
"""Each right phrase, as the set of its accepted forms."""


@dataclass(frozen=True)
class Labelled:
    document: Document
    gold: Gold


def read_labelled(
    source: sources.Source | Iterable[sources.Source],
    field: str = "keyphrases",
    reading: sources.ReadOptions | None = None,
    notify: Notify | None = None,
) -> list[Labelled]:
    """The documents with their labels: a list of phrases in `field`, or one string of them.

    Where a record has `"stemmed": true` its labels are stems already, and `+` joins the accepted forms of one phrase.
    """
    documents, found = list(documents_of(sources.read(source, reading, notify))), []
    separator = _separator([labels for each in documents if isinstance(labels := each.fields.get(field), str)])
    for document in documents:
        labels = document.fields.get(field) or []
        if isinstance(labels, str):
            labels = _listed(labels, separator)
        if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
            raise SourceError(f"{document.origin}: {field!r} must be a list of phrases, or phrases between semicolons.")
        if document.fields.get("stemmed") is True:
            gold = {frozenset(" ".join(form.split()) for form in label.lower().split("+")) for label in labels}
        else:
            gold = {frozenset({stemmed(label)}) for label in labels if label.strip()}
        found.append(Labelled(document, gold))
    if not any(example.gold for example in found):
        seen = ", ".join(found[0].document.fields) if found else "none"
        raise SourceError(
            f"No document has keyphrases in {field!r}. Name the field with --gold-field. Fields seen: {seen}."
        )
    return found


def _separator(cells: list[str]) -> str:
    """A phrase may hold a comma, so that divides them only where nothing else does, and most cells have one."""
    has_commas = 4 * sum("," in cell for cell in cells) >= 3 * sum(map(bool, cells))
    return next((mark for mark in ";|\n" if any(mark in cell for cell in cells)), "," if has_commas else ";")


def _listed(cell: str, separator: str) -> object:
    if cell.startswith("["):  # as pandas saves a list
        with suppress(SyntaxError, ValueError, TypeError):
            return ast.literal_eval(cell)
    return cell.replace("\n", separator).split(separator)


def stemmed(phrase: str) -> str:
    return " ".join(map(_stemmer(), phrase.lower().split()))


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(1 << 18)(PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem)


def measure(golds: Sequence[Gold], lists: Iterable[Sequence[str]]) -> dict[str, float]:
    """Mean precision, recall and F1 at each cut-off, in percent, over the documents that have labels.

    Labels that the text lacks count as missed, and a short list counts as wrong in its empty places.
    """
    results: dict[str, list[float]] = {f"{name}@{cutoff}": [] for cutoff in CUTOFFS for name in ("P", "R", "F1")}
    for gold, phrases in zip(golds, lists, strict=True):
        distinct = list(dict.fromkeys(map(stemmed, phrases)))
        for cutoff in CUTOFFS if gold else ():
            right = sum(not forms.isdisjoint(distinct[:cutoff]) for forms in gold)
            results[f"P@{cutoff}"].append(right / cutoff)
            results[f"R@{cutoff}"].append(right / len(gold))
            results[f"F1@{cutoff}"].append(2 * right / (cutoff + len(gold)))
    return {name: round(100 * sum(values) / max(len(values), 1), 2) for name, values in results.items()}
