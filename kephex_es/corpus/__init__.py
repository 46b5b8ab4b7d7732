"""Statistics of a whole collection: counts that merge by addition, and the model derived from them."""

from kephex_es.corpus.counts import Counts
from kephex_es.corpus.model import Corpus
from kephex_es.corpus.tally import Size, additions, count, removals, share_of

__all__ = ["Corpus", "Counts", "Size", "additions", "count", "removals", "share_of"]
