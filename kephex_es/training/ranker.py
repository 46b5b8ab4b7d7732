"""The command that builds the shipped ranker: `python -m kephex_es.training.ranker FOLDER`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from kephex_es.corpus.table import Table
from kephex_es.evaluation.keyphrases import Labelled, read_labelled
from kephex_es.ranking.model import SHIPPED, Model
from kephex_es.ranking.network import Network, predict
from kephex_es.ranking.priors import Priors
from kephex_es.ranking.signals import KINDS
from kephex_es.settings import Settings
from kephex_es.training.examples import NO_PRIORS, Examples, Study, most_telling
from kephex_es.training.fitting import Recipe, fit

COLLECTIONS = {
    "inspec-train": 2.0,
    "duc2001-train": 1.0,
    "semeval2010-train": 1.0,
    "krapivin-train": 1.0,
    "kdd": 0.5,
    "kp20k": 0.5,
    "papyrus-en": 0.5,
    "fao780": 0.3,
}
"""Each training collection, and its weight."""
RECIPE = Recipe(steps=5000, rows_a_step=1024, decay=0.5)

_MOST_PRIORS = 60_000
_SMALL_COLLECTIONS = {1: 0.15, 12: 0.15}
"""Sizes of collection that the ranker must also work on, and the share of training that each gets."""
_MOST_IN_SMALL_COLLECTIONS = 400


class Lessons:
    """The training collections in `folder`, without any document whose title is also in a test collection there."""

    def __init__(self, folder: Path) -> None:
        tested = {_title(example) for path in folder.glob("*-test.jsonl.gz") for example in read_labelled(path)}
        settings = Settings(language="en")
        self.whole: dict[str, Study] = {}
        self.parts: dict[str, dict[int, list[Study]]] = {}
        for name in COLLECTIONS:
            collection = [own for own in read_labelled(folder / f"{name}.jsonl.gz") if _title(own) not in tested]
            few = collection[:_MOST_IN_SMALL_COLLECTIONS]
            self.whole[name] = Study(collection, settings)
            self.parts[name] = {
                size: [Study(some, settings) for some in batched(few, size)] for size in _SMALL_COLLECTIONS
            }

    def train(self, weights: Mapping[str, float] = COLLECTIONS, without: Collection[str] = (), seed: int = 0) -> Model:
        """A model of the collections in `weights`, that ignores the kinds of signal in `without`."""
        is_used = np.array([kind not in without for kind in KINDS.values()])
        plain = {name: self.whole[name].examples(NO_PRIORS) for name in weights}
        recipe = replace(RECIPE, seed=seed)
        first = _fit([(plain[name], weight) for name, weight in weights.items()], replace(recipe, steps=1000), is_used)
        labels = {
            name: self.whole[name].labels(predict(first, own.signals), np.ones(len(own.is_right), bool))
            for name, own in plain.items()
        }
        views = []
        for name, weight in weights.items():
            # Priors from the other collections only, so that they are trusted as far as they carry to a new field.
            others = Priors.of(
                most_telling(Table.total([labels[other] for other in weights if other != name]), _MOST_PRIORS)
            )
            views.append((self.whole[name].examples(others), weight * (1 - sum(_SMALL_COLLECTIONS.values()))))
            for size, share in _SMALL_COLLECTIONS.items():
                views.append(
                    (Examples.join([part.examples(others) for part in self.parts[name][size]]), weight * share)
                )
        return Model(_fit(views, recipe, is_used), most_telling(Table.total(list(labels.values())), _MOST_PRIORS))


def _title(example: Labelled) -> str:
    return "".join(filter(str.isalpha, (example.document.title or example.document.text[:80]).lower()))


def _fit(views: Sequence[tuple[Examples, float]], recipe: Recipe, is_used: np.ndarray) -> Network:
    weights = [np.full(len(view.is_right), weight / len(view.is_right)) for view, weight in views]
    examples = Examples.join([view for view, _ in views])
    examples.signals[:, ~is_used] = 0
    network = fit(examples, np.concatenate(weights), recipe)
    network.first[:-1][~is_used] = 0
    return network


def main(folder: Annotated[Path, typer.Argument(help="Holds NAME.jsonl.gz for each training collection.")]) -> None:
    """Train the ranker of `blend`, and save it in the package."""
    SHIPPED.write_bytes(Lessons(folder).train().to_bytes())


if __name__ == "__main__":
    typer.run(main)
