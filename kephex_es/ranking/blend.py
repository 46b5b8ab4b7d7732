"""The default method: a small trained network weighs TeKET's and SOC-PMI's evidence with other signals."""

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.corpus import Corpus
from kephex_es.ranking import candidates, network
from kephex_es.ranking.features import describe
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings

SHORTLIST = 200
"""The candidates of one document that are scored. More hardly ever change its first fifteen."""


def shortlist(batch: Batch, top: int = 1) -> candidates.Candidates:
    return candidates.find(batch.tokens, batch.words, max(SHORTLIST, 4 * top))


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    model = network.load(settings.model)
    found = shortlist(batch, top)
    scores = [network.predict(model, block) for block in describe(batch, corpus, settings, found)]
    return found.scored(np.concatenate([np.zeros(0, np.float32), *scores]))
