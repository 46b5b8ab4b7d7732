"""What each kind of signal is worth to `blend`, and how it does in a field that it has never seen.

    python benchmarks/ablation.py FOLDER

FOLDER holds the labelled sets, as NAME.jsonl.gz. Every row trains new models; the tables are in docs/keyphrases.md.
"""

from pathlib import Path
from statistics import mean
from unittest.mock import patch

import typer

from kephex_es.evaluation.keyphrases import measure, read_labelled
from kephex_es.evaluation.methods import keyphrase_lists
from kephex_es.ranking import blend
from kephex_es.ranking.priors import Priors
from kephex_es.settings import Settings
from kephex_es.training.ranker import COLLECTIONS, Lessons

SETS = ("inspec-test", "duc2001-test", "semeval2010-test", "krapivin-test", "theses100")
ABLATIONS = {
    "All signals": (),
    "Without TeKET": ("teket",),
    "Without the word graph and SOC-PMI": ("soc-pmi",),
    "Without both": ("teket", "soc-pmi"),
    "Without anything from the collection": ("soc-pmi", "collection"),
    "Without priors": ("familiarity",),
}
SEEDS = (0, 1)


def f1(model, collection):
    """With the model in the shipped one's place, whose priors a user's model would keep."""
    vars(model)["priors"] = Priors.of(model.labels)
    with patch.object(blend, "load", lambda stored: model):
        return measure([example.gold for example in collection], keyphrase_lists(collection, Settings()))["F1@10"]


def row(name, scores):
    print(f"| {name} |", " | ".join(f"{score:.1f}" for score in scores), f"| {mean(scores):.1f} |", flush=True)


def main(folder: Path) -> None:
    lessons = Lessons(folder)
    collections = {name: read_labelled(folder / f"{name}.jsonl.gz") for name in SETS}
    print("| Ranker |", " | ".join(SETS), "| Mean |\n" + "|---" * (len(SETS) + 2) + "|")
    for name, kinds in ABLATIONS.items():
        models = [lessons.train(without=kinds, seed=seed) for seed in SEEDS]
        row(name, [mean(f1(model, collection) for model in models) for collection in collections.values()])
    unseen = []
    for name, collection in collections.items():
        others = {other: weight for other, weight in COLLECTIONS.items() if other != name.replace("-test", "-train")}
        unseen.append(f1(lessons.train(others), collection))
    row("Without the set's own training half", unseen)


if __name__ == "__main__":
    typer.run(main)
