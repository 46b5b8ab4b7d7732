"""Explaining each chosen phrase."""

import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.corpus import Corpus
from kephex_es.keyphrases import Reasons
from kephex_es.ranking import blend, network, soc_pmi, teket, tfidf, wording
from kephex_es.ranking.features import describe
from kephex_es.ranking.model import load
from kephex_es.ranking.positions import occurrences
from kephex_es.ranking.ranker import Ranked
from kephex_es.ranking.signals import KINDS, SIGNALS
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings


def reasons(ranked: Ranked, corpus: Corpus, settings: Settings, top: int) -> list[Reasons]:
    """For each of the phrases, the evidence of both papers' methods and the weight of each kind of signal."""
    batch, spans = ranked.batch, ranked.spans
    chosen = _labels(ranked, spans)
    stems = teket.stems(batch) if settings.method == "teket" else np.arange(len(batch.words.id), dtype=np.int32)
    trees = teket.phrases(batch, stems, settings)
    weights: dict[tuple[int, str], float] = {}
    for label, weight in zip(_labels(ranked, trees), trees.scores.tolist(), strict=True):
        weights[label] = max(weight, weights.get(label, 0))
    counts = np.bincount(occurrences(ranked).which, minlength=len(chosen))
    graph_scores = soc_pmi.weigh(batch, corpus, settings, spans).tolist()
    signals = _signals(ranked, corpus, settings, top) if settings.method == "blend" else {}
    return [
        Reasons(weights.get(label, 0), round(graph_score, 3), times, round(idf, 3), signals.get(label, {}))
        for label, graph_score, times, idf in zip(
            chosen, graph_scores, counts.tolist(), tfidf.idf(batch, corpus, spans).tolist(), strict=True
        )
    ]


def _labels(ranked: Ranked, spans: Spans) -> list[tuple[int, str]]:
    """Each span's document and identity."""
    documents = np.repeat(np.arange(len(ranked.batch)), np.diff(spans.offsets)).tolist()
    return list(zip(documents, wording.identities(ranked.batch, spans).texts(), strict=True))


def _signals(ranked: Ranked, corpus: Corpus, settings: Settings, top: int) -> dict[tuple[int, str], dict[str, float]]:
    """What each phrase's log odds would lose if one kind of signal were as its document's average candidate has it."""
    model = load(settings.model)
    found = blend.shortlist(ranked.batch, top)
    if not len(found.rows):
        return {}
    rows = describe(ranked.batch, corpus, settings, found, model.priors)
    labels, chosen = _labels(ranked, found.scored(np.zeros(len(rows)))), set(_labels(ranked, ranked.spans))
    picked = [index for index, label in enumerate(labels) if label in chosen]
    sizes = np.diff(found.offsets)
    means = np.add.reduceat(rows, found.offsets[:-1][sizes > 0]) / sizes[sizes > 0, None].astype(np.float32)
    typical = means[np.repeat(np.arange(len(means)), sizes[sizes > 0])[picked]]

    def log_odds(signals: Array) -> Array:
        scores = network.predict(model.network, signals).astype(float).clip(max=1 - 1e-6)
        return np.log(scores / (1 - scores))

    own = log_odds(rows[picked])
    effects = {}
    for kind in dict.fromkeys(KINDS.values()):
        is_of_kind = np.array([KINDS[signal] == kind for signal in SIGNALS])
        if kind != "document":  # the same for all of a document's candidates
            effects[kind] = (own - log_odds(np.where(is_of_kind, typical, rows[picked]))).round(2).tolist()
    return {
        labels[index]: dict(
            sorted(((kind, values[place]) for kind, values in effects.items()), key=lambda pair: -abs(pair[1]))
        )
        for place, index in enumerate(picked)
    }
