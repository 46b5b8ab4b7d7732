"""Statistics of a whole collection: counts that merge by addition, and the model derived from them."""

from kephex_es.corpus.counts import Counts
from kephex_es.corpus.model import Corpus
from kephex_es.corpus.tally import additions, count, removals, share_of

__all__ = ["Corpus", "Counts", "additions", "count", "removals", "share_of"]
