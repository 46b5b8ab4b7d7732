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

SHORTLIST = 200
"""The candidates of one document that are scored. More hardly ever change its first fifteen."""
_PAIR_DF, _COLLECTION, _IN_TITLE, _CLOSES, _WHOLE, _ONE_WORD = map(
    SIGNALS.index, ("pair_df", "collection_size", "in_title", "closes_share", "whole", "one_word")
)


def shortlist(batch: Batch, top: int = 1) -> candidates.Candidates:
    return candidates.find(batch.tokens, batch.words, max(SHORTLIST, 4 * top))


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    model = load(settings.model)
    found = shortlist(batch, top)
    blocks = describe(batch, corpus, settings, found, model.priors)
    scores = [predict(model.network, block) * _discount(block) for block in blocks]
    return found.scored(np.concatenate([np.zeros(0, np.float32), *scores]))


def _discount(rows: Array) -> Array:
    """What readers dislike more than the labels teach.

    A phrase that nearly all of twenty or more documents hold says little about one, unless it is in the title. One
    that is always followed by another noun is a fragment, and so is a word that never stands alone.
    """
    is_everywhere = rows[:, _PAIR_DF] > np.maximum(rows[:, _COLLECTION] + np.log(0.8), np.log(19.5))
    fragment = np.where(rows[:, _CLOSES] > 0, 1.0, 0.7) * np.where(
        (rows[:, _ONE_WORD] > 0) & (rows[:, _WHOLE] == 0), 0.5, 1.0
    )
    return fragment * np.where(is_everywhere & (rows[:, _IN_TITLE] == 0), 0.3, 1.0)
