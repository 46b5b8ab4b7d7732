"""Turning spans back into strings."""

from kephex_es.analysis import Batch, excerpts
from kephex_es.ranking.spans import Spans


def phrases(batch: Batch, spans: Spans) -> list[str]:
    return excerpts.written(batch, spans.first, spans.length)


def identities(batch: Batch, spans: Spans) -> list[str]:
    return excerpts.folded(batch, spans.first, spans.length)
