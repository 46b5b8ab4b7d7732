"""A word's importance on its own: equations 1 to 5 of the SOC-PMI paper."""

import numpy as np

from kephex_es.analysis.kernels import Array
from kephex_es.corpus.counts import DOCUMENTS, ENTROPY, ENTROPY_UNIT, OCCURRENCES, SQUARES
from kephex_es.settings import Weighting


def word_weights(rows: Array, documents: int, weighting: Weighting) -> Array:
    """The weight of each row of the vocabulary. Every document is taken to be equally likely."""
    occurrences = rows[:, OCCURRENCES].astype(float)
    if weighting == "tfidf":
        return occurrences * np.log(documents / rows[:, DOCUMENTS])
    if weighting == "variance":  # the paper's equation 5 is misprinted; this is the usual form
        return rows[:, SQUARES] - occurrences**2 / documents
    spread = np.log(occurrences) - rows[:, ENTROPY] / ENTROPY_UNIT / occurrences
    if weighting == "entropy":
        return 1 - spread / np.log(max(documents, 2))
    return occurrences / occurrences.sum() * (np.log(documents) - spread)
