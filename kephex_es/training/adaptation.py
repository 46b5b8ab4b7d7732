"""Fitting the ranker to a user's own labelled documents."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kephex_es import sources
from kephex_es.analysis.kernels import Array
from kephex_es.corpus.table import Table
from kephex_es.errors import UsageError
from kephex_es.evaluation.keyphrases import measure, read_labelled
from kephex_es.evaluation.methods import keyphrase_lists
from kephex_es.pipeline.reporting import Notify
from kephex_es.ranking.model import Model, load
from kephex_es.ranking.network import Network, predict
from kephex_es.settings import Settings
from kephex_es.training.examples import NO_LABELS, Examples, Study, most_telling
from kephex_es.training.fitting import Recipe, fit

FEWEST_DOCUMENTS = 20
_HELD_OUT = 0.2
_FOLDS = 5
_MOST_PRIORS = 5000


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
    notify: Notify | None = None,
) -> Trained:
    """Adapt the ranker to labelled documents: first without a fifth of them, to measure the gain, then to all."""
    settings = replace(settings or Settings(), method="blend")
    collection = read_labelled(source, gold_field, reading, notify)
    has_labels = np.array([bool(example.gold) for example in collection])
    if has_labels.sum() < FEWEST_DOCUMENTS:
        raise UsageError(
            f"Training needs at least {FEWEST_DOCUMENTS} labelled documents, and there are {has_labels.sum()}."
        )
    held_out = np.zeros(len(collection), bool)
    held_out[
        np.random.default_rng(0).permutation(np.flatnonzero(has_labels))[: round(_HELD_OUT * has_labels.sum())]
    ] = True
    study = Study(collection, settings)

    def scores(model: bytes | None) -> dict[str, float]:
        golds = [example.gold if is_held else set() for example, is_held in zip(collection, held_out, strict=True)]
        return measure(golds, keyphrase_lists(collection, replace(settings, model=model)))

    trial = _adapt(study, has_labels & ~held_out, settings.model)
    model = _adapt(study, has_labels, settings.model)
    return Trained(model, int(has_labels.sum()), int(held_out.sum()), scores(settings.model), scores(trial))


def _adapt(study: Study, chosen: Array, start: bytes | None) -> bytes:
    """The `start` model fitted to the `chosen` documents, each seen with priors from the others only."""
    rows, model = chosen[study.documents], load(start)
    if not study.is_right[rows].any():
        raise UsageError(
            "None of the labels occurs in its document as a noun phrase, so there is nothing to learn from."
        )
    recipe = Recipe(steps=int(np.clip(rows.sum() // 100, 100, 3000)), rate=0.002, decay=2.0)
    before = study.examples(model.priors)
    scores = predict(fit(before.where(rows), np.ones(rows.sum()), recipe, model.network), before.signals)

    def with_labels(network: Network, counted: Array) -> Model:
        earlier = NO_LABELS if start is None else model.labels
        return Model(network, most_telling(Table.total([earlier, study.labels(scores, counted)]), _MOST_PRIORS))

    folds = [np.cumsum(chosen)[study.documents] % _FOLDS == fold for fold in range(_FOLDS)]
    views = [study.examples(with_labels(model.network, rows & ~fold).priors).where(rows & fold) for fold in folds]
    return with_labels(fit(Examples.join(views), np.ones(rows.sum()), recipe, model.network), rows).to_bytes()
