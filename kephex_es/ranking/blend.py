"""The default method: a small trained network weighs TeKET's and SOC-PMI's evidence with other signals."""

import math
from typing import Any

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.corpus import Corpus
from kephex_es.ranking import candidates
from kephex_es.ranking.features import Scene, describe_document, scene_of
from kephex_es.ranking.model import load
from kephex_es.ranking.network import Network, predict_some, room_for_units
from kephex_es.ranking.signals import SIGNALS
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings

SHORTLIST = (60, 200)
"""The fewest and the most candidates that are scored, at one for four tokens. More seldom change the first fifteen."""
_WIDTH = len(SIGNALS)
_PAIR_DF, _COLLECTION, _IN_TITLE = map(SIGNALS.index, ("pair_df", "collection_size", "in_title"))


def shortlist(batch: Batch, top: int = 1) -> candidates.Candidates:
    most = np.clip((batch.tokens.bounds[:, 2] - batch.tokens.bounds[:, 0]) // 4, *SHORTLIST)
    return candidates.find(batch.tokens, batch.words, np.maximum(most, 4 * top))


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    model = load(settings.model)
    found = shortlist(batch, top)
    scores = _score(scene_of(batch, corpus, settings, found, model.priors), model.network)
    return found.scored(scores)


@kernel
def _score(scene: Scene, network: Network) -> Array:
    """A document at a time, so that its rows stay in the processor's cache."""
    offsets, candidates = scene.found
    scores, most = np.zeros(len(candidates), np.float32), 0
    for document in range(len(offsets) - 1):
        most = max(most, offsets[document + 1] - offsets[document])
    room, shares, chosen = np.empty((most, _WIDTH), np.float32), np.empty(most), np.empty(most, np.int64)
    units = room_for_units()
    for document in range(len(offsets) - 1):
        start, rows = offsets[document], room[: offsets[document + 1] - offsets[document]]
        describe_document(scene, document, rows)
        count = 0
        for index in range(len(rows)):
            shares[index] = _wholeness(candidates[start + index]) * (0.15 if _is_everywhere(rows[index]) else 1)
            chosen[count] = index
            count += shares[index] > 0
        predict_some(network, rows, chosen[:count], scores[start:], units)
        for index in range(len(rows)):
            scores[start + index] *= shares[index]
    return scores


@step
def _is_everywhere(row: Array) -> bool:
    """Whether nearly all of twenty or more documents hold a phrase that this one's title lacks: training has none."""
    return row[_PAIR_DF] > max(row[_COLLECTION] + math.log(0.8), math.log(19.5)) and row[_IN_TITLE] == 0


@step
def _wholeness(candidate: Any) -> float:
    """Readers dislike fragments more than labels teach: a phrase that a noun always follows, or a word never alone."""
    is_part = candidate.length == 1 and candidate.whole == 0
    return (1 if candidate.closes > 0 else 0.7) * (0.5 * (candidate.times > 1) if is_part else 1)
