"""Comparing keyphrase methods on one labelled collection."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import get_args

from kephex_es import sources
from kephex_es.evaluation.keyphrases import CUTOFFS, Labelled, measure, read_labelled
from kephex_es.extraction import Wanted, extract_batches
from kephex_es.pipeline.reporting import Notify
from kephex_es.settings import Method, Settings


def evaluate(
    source: sources.Source | Iterable[sources.Source],
    *,
    methods: Sequence[Method] = get_args(Method),
    gold_field: str = "keyphrases",
    settings: Settings | None = None,
    reading: sources.ReadOptions | None = None,
    notify: Notify | None = None,
) -> dict[str, dict[str, float]]:
    """Each method's precision, recall and F1 at 5, 10 and 15, in percent."""
    collection = read_labelled(source, gold_field, reading, notify)
    golds = [example.gold for example in collection]
    return {
        method: measure(golds, keyphrase_lists(collection, replace(settings or Settings(), method=method)))
        for method in methods
    }


def keyphrase_lists(collection: Sequence[Labelled], settings: Settings) -> list[list[str]]:
    batches = extract_batches((example.document for example in collection), settings, Wanted(max(CUTOFFS)), None, list)
    return [[own.phrase for own in result.keyphrases] for results in batches for result in results]
