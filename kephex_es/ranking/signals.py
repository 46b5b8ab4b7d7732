"""The numbers that `blend` weighs: what is known of a word, and the names of what is known of a phrase."""

from typing import NamedTuple

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import FILLER, VAGUE
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import DOCUMENTS, OCCURRENCES, SQUARES, TITLES
from kephex_es.ranking.priors import ANYWHERE, AS_HEAD, AS_MODIFIER, Priors

TYPICAL = ("times", "whole", "capitals", "names", "pair_df", "mean.zipf", "mean.idf", "mean.frequency")
"""Signals whose mean over a document's candidates is a signal too."""
_WORD = (
    ("frequency", "frequency"),
    ("position", "in_title position in_opening"),
    ("frequency", "company"),
    ("familiarity", "prior"),
    ("words", "zipf letters compound filler vague"),
    ("collection", "idf df burst variance title_rate"),
    ("soc-pmi", "pagerank forest_degree"),
)
_PHRASE = (
    ("frequency", "times once share_of_commonest"),
    ("completeness", "whole whole_share opens_share closes_share share_of_rarest_word"),
    ("position", "in_title in_opening in_heading"),
    ("context", "determined_share governs_share"),
    ("position", "position relative_position last_position spread"),
    ("shape", "one_word two_words three_words four_words link possessive"),
    ("shape", "modifier_noun modifier_adjective modifier_participle modifier_gerund head_noun head_gerund head_number"),
    ("shape", "names adjectives capitals acronyms digits head_inflected"),
    ("shape", "inner_inflected inner_participle inner_gerund"),
    ("context", "starts_sentence after_determiner after_adposition after_conjunction after_verb after_punctuation"),
    ("context", "after_adjective after_noun before_adposition before_conjunction before_verb before_punctuation"),
    ("context", "before_noun defines_acronym in_brackets"),
    (
        "collection",
        "pair_df pair_cohesion pair_pmi pair_title_rate left_pair_df right_pair_df left_pair_pmi right_pair_pmi",
    ),
    ("soc-pmi", "forest_edges soc_pmi"),
    ("teket", "teket teket_weight"),
    ("familiarity", "prior chosen_before prior_as_head prior_as_modifier"),
    ("document", "document_length has_title collection_size"),
    ("document", " ".join(f"typical.{name}" for name in TYPICAL)),
)
POOLS = ("head", "modifier", "mean", "least", "most")
"""A phrase has each word signal five times: its main noun's, that of the word furthest from it, and all its words'."""
WORD_SIGNALS = tuple(name for _, names in _WORD for name in names.split())
PHRASE_SIGNALS = tuple(name for _, names in _PHRASE for name in names.split())
KINDS = {f"{pool}.{name}": kind for pool in POOLS for kind, names in _WORD for name in names.split()}
KINDS |= {name: kind for kind, names in _PHRASE for name in names.split()}
SIGNALS = tuple(KINDS)

_FEWEST = np.array([[1], [1], [0], [1], [0]], np.float32)
"""The counts of a word that the collection lacks."""
_LARGEST_COLLECTION = 1000
"""Counts are scaled down to a collection of this many documents, the size of those that the ranker has learned from."""


class Evidence(NamedTuple):
    """What the collection says about the words of a batch."""

    signals: Array
    """A row of `WORD_SIGNALS` for each word, with room for those that depend on the document."""
    positional_priors: Array
    """Each word's prior as a head and as a modifier."""
    occurrences: Array
    nodes: Array
    scale: float
    documents: float
    words: float


def gather(batch: Batch, corpus: Corpus, priors: Priors) -> Evidence:
    rows = corpus.rows(batch.words.id)
    scale = min(1.0, _LARGEST_COLLECTION / corpus.documents)
    counts = np.maximum(corpus.counts.take(rows, 0).T.astype(np.float32, "C"), _FEWEST)
    documents, occurrences = counts[DOCUMENTS], counts[OCCURRENCES]
    others = np.log1p((documents - 1) * scale)
    spaces = np.cumsum(batch.folded.points == ord(" "))[batch.folded.starts[1:] - 1]
    columns = {
        "prior": priors.find(batch.words.hash + ANYWHERE)[:, 0],
        "zipf": batch.words.zipf / np.float32(10),
        "letters": np.log(np.diff(batch.folded.starts), dtype=np.float32),
        "compound": np.minimum(np.diff(spaces, prepend=0), 2),
        "filler": batch.words.listed & FILLER > 0,
        "vague": batch.words.listed & VAGUE > 0,
        "idf": np.log(corpus.documents * scale) - others,
        "df": others,
        "burst": np.log(occurrences / documents),
        "variance": np.log(counts[SQUARES] / occurrences),
        "title_rate": counts[TITLES] * scale / (documents * scale + 3),
        "pagerank": np.log1p(corpus.ranks[rows].astype(np.float32)),
        "forest_degree": np.log1p(corpus.forest_degrees[rows], dtype=np.float32),
    }
    signals = np.zeros((len(rows), len(WORD_SIGNALS)), np.float32)
    for name, column in columns.items():
        signals[:, WORD_SIGNALS.index(name)] = column
    sizes = float(corpus.documents), float(corpus.words)
    return Evidence(
        signals,
        np.stack([priors.find(batch.words.hash + use)[:, 0] for use in (AS_HEAD, AS_MODIFIER)], axis=1),
        occurrences.copy(),
        corpus.nodes[rows],
        scale,
        *sizes,
    )
