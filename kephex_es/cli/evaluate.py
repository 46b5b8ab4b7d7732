"""The `eval` and `train` commands."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, get_args

from typer import Option

from kephex_es.cli import output
from kephex_es.cli.connection import Server
from kephex_es.cli.reading import Reading, Sources
from kephex_es.cli.settings import Choices
from kephex_es.settings import Method, Settings

GoldField = Annotated[str, Option(metavar="FIELD", help="The right keyphrases: a list, or phrases between semicolons.")]
GroupField = Annotated[
    str | None, Option(metavar="FIELD", help="Score related lists instead: documents that share a value are related.")
]


def eval(
    sources: Sources,
    reading: Reading,
    choices: Choices,
    server: Server,
    gold_field: GoldField = "keyphrases",
    group_field: GroupField = None,
    as_json: output.AsJson = False,
) -> None:
    """Score keyphrases, or related lists, on labelled documents.

    Every method is scored unless one is named. Only --group-field needs an engine.
    """
    from kephex_es.evaluation.methods import evaluate

    settings = choices.over(Settings())
    if group_field:
        _eval_related(sources, reading, settings, server, group_field, as_json)
        return
    methods = [settings.method] if "method" in choices.values else get_args(Method)
    scores = evaluate(
        sources, methods=methods, gold_field=gold_field, settings=settings, reading=reading, notify=output.say
    )
    _report(scores, as_json)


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
    settings = choices.over(Settings())
    trained = adaptation.train(sources, gold_field=gold_field, settings=settings, reading=reading, notify=output.say)
    exports.save(destination, [trained.model])
    if as_json:
        output.emit(vars(trained) | {"model": str(destination)})
    else:
        title = f"On {trained.held_out:,} held-out documents of {trained.documents:,}"
        _print_scores("ranker", {"before": trained.before, "after": trained.after}, title)
    if trained.after["F1@10"] <= trained.before["F1@10"]:
        output.say("Training brought no gain on the held-out documents; the ranker you had may serve as well.")
    output.say(f"Saved a model fitted to all {trained.documents:,} documents. Use it with --model {destination}")


def _eval_related(
    sources: Sources, reading: Reading, settings: Settings, server: Server, group_field: str, as_json: bool
) -> None:
    from kephex_es.documents import documents_of
    from kephex_es.engine import connect
    from kephex_es.evaluation.related import score_related
    from kephex_es.sources import read

    documents = list(documents_of(read(sources, reading, output.say)))
    with output.progress("Indexing and asking"):
        found = score_related(documents, group_field, connect(server, notify=output.say), settings)
    scores = {own.method: {"nDCG@10": own.ndcg, "median_ms": own.median_ms, "p95_ms": own.p95_ms} for own in found}
    _report(scores, as_json)


def _report(scores: Mapping[str, Mapping[str, float]], as_json: bool) -> None:
    if as_json:
        for method, own in scores.items():
            output.emit({"method": method, **own})
    else:
        _print_scores("method", scores)


def _print_scores(subject: str, scores: Mapping[str, Mapping[str, float]], title: str | None = None) -> None:
    measures = list(next(iter(scores.values())))
    rows = [[name, *(f"{own[measure]:5.2f}" for measure in measures)] for name, own in scores.items()]
    output.table([subject, *measures], rows, title)
