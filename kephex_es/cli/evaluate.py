"""The `eval` and `train` commands."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, get_args

from typer import Option

from kephex_es.cli import output
from kephex_es.cli.reading import Reading, Sources
from kephex_es.cli.settings import Choices
from kephex_es.settings import Method, Settings

GoldField = Annotated[str, Option(metavar="FIELD", help="The right keyphrases: a list, or phrases between semicolons.")]


def eval(
    sources: Sources,
    reading: Reading,
    choices: Choices,
    gold_field: GoldField = "keyphrases",
    as_json: output.AsJson = False,
) -> None:
    """Score every method, or the one named, on labelled documents."""
    from kephex_es.evaluation.methods import evaluate

    settings = choices.over(Settings())
    methods = [settings.method] if "method" in choices.values else get_args(Method)
    scores = evaluate(sources, methods=methods, gold_field=gold_field, settings=settings, reading=reading)
    if as_json:
        for method, own in scores.items():
            output.emit({"method": method, **own})
    else:
        _print_scores("method", scores)


def train(
    sources: Sources,
    destination: Annotated[Path, Option("--output", "-o", dir_okay=False, help="Where to save the model.")],
    reading: Reading,
    choices: Choices,
    gold_field: GoldField = "keyphrases",
    as_json: output.AsJson = False,
) -> None:
    """Fit the ranker to your own labelled documents, for use with --model."""
    from kephex_es import exports
    from kephex_es.training import adaptation

    exports.check_not_an_input(destination, sources)
    trained = adaptation.train(sources, gold_field=gold_field, settings=choices.over(Settings()), reading=reading)
    exports.save(destination, [trained.model])
    if as_json:
        output.emit(vars(trained) | {"model": str(destination)})
    else:
        title = f"On {trained.held_out:,} held-out documents of {trained.documents:,}"
        _print_scores("ranker", {"before": trained.before, "after": trained.after}, title)
    if trained.after["F1@10"] <= trained.before["F1@10"]:
        output.say("Training brought no gain on the held-out documents; the ranker you had may serve as well.")
    output.say(f"Saved a model fitted to all {trained.documents:,} documents. Use it with --model {destination}")


def _print_scores(subject: str, scores: Mapping[str, Mapping[str, float]], title: str | None = None) -> None:
    measures = list(next(iter(scores.values())))
    rows = [[name, *(f"{own[measure]:5.2f}" for measure in measures)] for name, own in scores.items()]
    output.table([subject, *measures], rows, title)
