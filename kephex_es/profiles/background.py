"""The words of a collection as profiles see them: what each is worth, and which documents have it among their chief."""

import numpy as np

from kephex_es.analysis.kernels import Array, look_up, table_of
from kephex_es.analysis.strings import Strings
from kephex_es.corpus.boilerplate import fewest_repeats
from kephex_es.corpus.counts import BAG, COPIES, DOCUMENTS, MOST_BAGS, OCCURRENCES, Counts


class Background:
    """Arrays by row have one more entry at the end, for row -1: a word that the collection lacks.

    The *shared* words are those in more than one bag. Only they have a place among neighbours and themes.
    """

    def __init__(self, counts: Counts) -> None:
        usage = counts.usage.positive()
        self._rows = table_of(usage.keys)
        tf, df = (np.append(usage.rows[:, column], 1) for column in (OCCURRENCES, DOCUMENTS))
        self.idf = np.maximum(np.log((counts.documents + 1) / (df + 0.5)), 0.001)
        # A word that comes in bursts names a subject, and one that no other document has matches nothing yet.
        burstiness = np.log1p((tf + 2 * tf.sum() / df.sum()) / (df + 2))
        self.worth = np.sqrt(self.idf) * burstiness * (df - 0.9) / (df - 0.6)
        """What one occurrence says about a document. The engine applies idf as well, so its root is enough here."""

        entries = counts.bags.rows[np.flatnonzero(counts.bags.rows[:, COPIES] == 1)[:MOST_BAGS], BAG:]
        distinct, which, repeats = np.unique(entries, return_inverse=True, return_counts=True)
        is_boilerplate = repeats >= fewest_repeats(len(entries))
        bags = np.where(is_boilerplate, -1, self.rows(distinct & 0xFFFFFFFF))[which].reshape(entries.shape)
        self.shared = np.flatnonzero(np.bincount(bags[bags >= 0], minlength=len(df)) > 1)
        """Their rows."""
        self.places = np.full(len(df), -1, np.int32)
        """By row, a position in `shared` or -1."""
        self.places[self.shared] = np.arange(len(self.shared))
        self.bags = self.places[bags]
        """The places of each sampled document's chief words, with -1 for gaps."""
        self.names: Strings = counts.names.of(usage.keys[self.shared])
        """By place."""

    def rows(self, ids: Array) -> Array:
        return look_up(*self._rows, ids.astype(np.uint64))
