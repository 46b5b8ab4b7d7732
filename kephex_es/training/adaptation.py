"""Fitting the ranker to a user's own labelled documents."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kephex_es import sources
from kephex_es.errors import UsageError
from kephex_es.evaluation.keyphrases import measure, read_labelled
from kephex_es.evaluation.methods import keyphrase_lists
from kephex_es.ranking import network
from kephex_es.settings import Settings
from kephex_es.training.examples import Examples, examples
from kephex_es.training.fitting import Recipe, fit

FEWEST_DOCUMENTS = 20
_HELD_OUT = 0.2


@dataclass(frozen=True)
class Trained:
    model: bytes
    """For `Settings(model=...)`, or to save and name with `--model`."""
    documents: int
    held_out: int
    before: dict[str, float]
    after: dict[str, float]
    """Scores on the held-out documents, of the starting model and of one fitted without them."""


def train(
    source: sources.Source | Iterable[sources.Source],
    *,
    gold_field: str = "keyphrases",
    settings: Settings | None = None,
    reading: sources.ReadOptions | None = None,
) -> Trained:
    """Adapt the ranker to labelled documents: first without a fifth of them, to measure the gain, then to all."""
    settings = replace(settings or Settings(), method="blend")
    collection = read_labelled(source, gold_field, reading)
    has_labels = np.array([bool(example.gold) for example in collection])
    if has_labels.sum() < FEWEST_DOCUMENTS:
        raise UsageError(
            f"Training needs at least {FEWEST_DOCUMENTS} labelled documents, and there are {has_labels.sum()}."
        )
    held_out = np.zeros(len(collection), bool)
    held_out[
        np.random.default_rng(0).permutation(np.flatnonzero(has_labels))[: round(_HELD_OUT * has_labels.sum())]
    ] = True
    rows = examples(collection, settings)

    def scores(model: bytes | None) -> dict[str, float]:
        golds = [example.gold if is_held else set() for example, is_held in zip(collection, held_out, strict=True)]
        return measure(golds, keyphrase_lists(collection, replace(settings, model=model)))

    trial = _adapt(rows.of_documents(has_labels & ~held_out), settings)
    model = _adapt(rows.of_documents(has_labels), settings)
    return Trained(model, int(has_labels.sum()), int(held_out.sum()), scores(settings.model), scores(trial))


def _adapt(rows: Examples, settings: Settings) -> bytes:
    if not rows.is_right.any():
        raise UsageError(
            "None of the labels occurs in its document as a noun phrase, so there is nothing to learn from."
        )
    recipe = Recipe(steps=int(np.clip(len(rows.is_right) // 100, 100, 3000)), rate=0.002, decay=2.0)
    return fit(rows, np.ones(len(rows.is_right)), recipe, network.load(settings.model)).to_bytes()
