"""Each signal is in the column that bears its name, which is how trained models find it."""

from math import log, log1p

import numpy as np
import pytest

from kephex_es import Document, Settings
from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, count
from kephex_es.corpus.table import Table
from kephex_es.ranking import blend, wording
from kephex_es.ranking.features import describe
from kephex_es.ranking.priors import Priors
from kephex_es.ranking.signals import SIGNALS

DOCUMENTS = [
    Document("a", "Solar panels", "We fit a large solar panel (LSP) on the roof. The cost of panels fell in Spain."),
    Document("b", "", "They sell solar panels."),
]


@pytest.fixture(scope="module")
def signals():
    """Those of the first document's candidates, when `roof` was chosen three times and expected once."""
    settings = Settings(language="en")
    batch = analyse(DOCUMENTS, settings)
    found = blend.shortlist(batch)
    phrases = wording.phrases(batch, found.scored(np.zeros(len(found.rows)))).texts()[: found.offsets[1]]
    priors = Priors.of(Table(found.rows["key"][[phrases.index("roof")]], np.array([[300, 100]])))
    rows = describe(batch, Corpus(count(batch), settings), settings, found, priors)
    assert np.isfinite(rows).all()
    return {phrase: dict(zip(SIGNALS, row.tolist(), strict=True)) for phrase, row in zip(phrases, rows, strict=False)}


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("solar panel", {"times": log1p(2), "once": 0, "whole_share": 0.5, "closes_share": 1, "in_title": 1}),
        ("solar panel", {"head.frequency": log1p(3), "modifier.frequency": log1p(2), "least.frequency": log1p(2)}),
        ("solar panel", {"two_words": 1, "modifier_adjective": 1, "head_noun": 1, "adjectives": 0.5}),
        ("solar panel", {"pair_df": log1p(1), "mean.df": log1p(1), "forest_edges": 1, "teket": 1}),
        ("large solar panel", {"three_words": 1, "after_determiner": 1, "defines_acronym": 1, "pair_df": 0}),
        ("LSP", {"one_word": 1, "acronyms": 1, "in_brackets": 1, "before_punctuation": 1}),
        ("cost", {"governs_share": 1, "determined_share": 1, "before_adposition": 1}),
        ("cost of panels", {"link": 1, "possessive": 0, "head_inflected": 1, "before_verb": 1}),
        ("Spain", {"names": 1, "capitals": 1, "after_adposition": 1, "head.in_title": 0, "prior": 0}),
        ("roof", {"prior": log(2), "chosen_before": log(4), "has_title": 1, "collection_size": log(2)}),
    ],
)
def test_signals_are_as_worked_out_by_hand(signals, phrase, expected):
    assert {name: signals[phrase][name] for name in expected} == pytest.approx(expected)
