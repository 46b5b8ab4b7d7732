"""The command that builds the shipped ranker: `python -m kephex_es.training.ranker FOLDER`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from kephex_es.analysis.kernels import Array
from kephex_es.evaluation.keyphrases import read_labelled
from kephex_es.ranking.network import SHIPPED
from kephex_es.settings import Settings
from kephex_es.training.examples import Examples, examples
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
RECIPE = Recipe(decay=1.0)

_SMALL_COLLECTIONS = {1: 0.15, 12: 0.15}
"""Sizes of collection that the ranker must also work on, and the share of training that each gets."""
_MOST_IN_SMALL_COLLECTIONS = 600


def training_rows(folder: Path, collections: Mapping[str, float]) -> tuple[Examples, Array]:
    """The examples of these collections in `folder`, and a weight for each row."""
    parts = [part for name, weight in collections.items() for part in _views(folder / f"{name}.jsonl.gz", weight)]
    weights = [np.full(len(part.is_right), weight / len(part.is_right)) for part, weight in parts]
    return Examples.join([part for part, _ in parts]), np.concatenate(weights)


def _views(path: Path, weight: float) -> Iterator[tuple[Examples, float]]:
    collection, settings = read_labelled([path]), Settings(language="en")
    yield examples(collection, settings), weight * (1 - sum(_SMALL_COLLECTIONS.values()))
    for size, share in _SMALL_COLLECTIONS.items():
        starts = range(0, min(len(collection), _MOST_IN_SMALL_COLLECTIONS), size)
        yield Examples.join([examples(collection[start : start + size], settings) for start in starts]), weight * share


def main(folder: Annotated[Path, typer.Argument(help="Holds NAME.jsonl.gz for each training collection.")]) -> None:
    """Train the ranker of `blend`, and save it in the package."""
    SHIPPED.write_bytes(fit(*training_rows(folder, COLLECTIONS), RECIPE).to_bytes())


if __name__ == "__main__":
    typer.run(main)
