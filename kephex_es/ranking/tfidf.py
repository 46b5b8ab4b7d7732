"""The baseline: a phrase's frequency in the document times its rarity in the collection."""

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import CONTENT
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import DOCUMENTS
from kephex_es.corpus.model import Pairs, pair_row
from kephex_es.ranking import candidates
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    found = candidates.find(batch.tokens, batch.words, candidates.ALL)
    spans = found.scored(found.rows["times"] * (found.rows["whole"] > 0))
    return spans._replace(scores=spans.scores * idf(batch, corpus, spans)).scaled()


def idf(batch: Batch, corpus: Corpus, spans: Spans) -> Array:
    """Each phrase's inverse document frequency. It is taken to be as rare as its rarest word or pair of words."""
    df = corpus.df[corpus.rows(batch.words.id)]
    return corpus.idf_of(_documents(batch.tokens, batch.words.id, df, corpus.pairs, spans.first, spans.length))


@kernel
def _documents(tokens: Tokens, ids: Array, df: Array, pairs: Pairs, firsts: Array, lengths: Array) -> Array:
    documents = np.empty(len(firsts), np.int64)
    for span in range(len(firsts)):
        first = firsts[span]
        fewest = df[tokens.word[first]]
        for token in range(first + 1, first + lengths[span]):
            if tokens.role[token] & CONTENT:
                fewest = min(fewest, df[tokens.word[token]])
                if tokens.role[token - 1] & CONTENT:
                    row = pair_row(pairs, ids[tokens.word[token - 1]], ids[tokens.word[token]])
                    fewest = min(fewest, pairs.rows[row, DOCUMENTS])
        documents[span] = fewest
    return documents
