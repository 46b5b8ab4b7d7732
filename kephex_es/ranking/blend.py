"""The default method: a small trained network weighs TeKET's and SOC-PMI's evidence with other signals."""

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.corpus import Corpus
from kephex_es.ranking import candidates
from kephex_es.ranking.features import describe
from kephex_es.ranking.model import load
from kephex_es.ranking.network import predict
from kephex_es.ranking.signals import SIGNALS
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings

SHORTLIST = (60, 200)
"""The fewest and the most candidates that are scored, at one for four tokens. More seldom change the first fifteen."""
_PAIR_DF, _COLLECTION, _IN_TITLE = map(SIGNALS.index, ("pair_df", "collection_size", "in_title"))


def shortlist(batch: Batch, top: int = 1) -> candidates.Candidates:
    most = np.clip((batch.tokens.bounds[:, 2] - batch.tokens.bounds[:, 0]) // 4, *SHORTLIST)
    return candidates.find(batch.tokens, batch.words, np.maximum(most, 4 * top))


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    model = load(settings.model)
    found = shortlist(batch, top)
    blocks = describe(batch, corpus, settings, found, model.priors)
    scores = [predict(model.network, block) * np.where(_is_everywhere(block), 0.15, 1) for block in blocks]
    return found.scored(np.concatenate([np.zeros(0), *scores]) * _wholeness(found.rows))


def _is_everywhere(block: Array) -> Array:
    """Whether nearly all of twenty or more documents hold a phrase that this one's title lacks: training has none."""
    is_common = block[:, _PAIR_DF] > np.maximum(block[:, _COLLECTION] + np.log(0.8), np.log(19.5))
    return is_common & (block[:, _IN_TITLE] == 0)


def _wholeness(rows: Array) -> Array:
    """Readers dislike fragments more than labels teach: a phrase that a noun always follows, or a word never alone."""
    is_part = (rows["length"] == 1) & (rows["whole"] == 0)
    return np.where(rows["closes"] > 0, 1, 0.7) * np.where(is_part, 0.5 * (rows["times"] > 1), 1)
