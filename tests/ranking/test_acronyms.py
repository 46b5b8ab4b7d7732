from typing import get_args

import pytest

from kephex_es import Vocabulary, extract
from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, Counts, count
from kephex_es.documents import Document
from kephex_es.ranking import rank
from kephex_es.settings import Method, Settings

DEFINES = "A support vector machine (SVM) draws a margin. SVMs need kernels, and the SVM is slow on large tables."
USES = "We trained an SVM on rainfall. The SVM beat a decision tree."
SPELLS = "A support vector machine is a classifier. We like the support vector machine for rainfall."


def lists(*texts, top=30, method="blend", **vocabulary):
    results = extract(list(texts), language="en", top=top, method=method, vocabulary=Vocabulary(**vocabulary))
    return [[own.phrase for own in result.keyphrases] for result in results]


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("We use a linear support vector machine (SVM) here.", ("SVM", "support vector machine")),
        ("We use an SVM (support vector machine) here.", ("SVM", "support vector machine")),
        ("Support vector machines (SVMs) are old.", ("SVM", "support vector machine")),
        ("It is a support vector machine(SVM).", ("SVM", "support vector machine")),
        ("It is a support\nvector machine (SVM; see below).", ("SVM", "support vector machine")),
        ("Ask the Food and Drug Administration (FDA) first.", ("FDA", "food and drug administration")),
        ("Ask the American Automobile Association (AAA).", ("AAA", "american automobile association")),
        ("We ran an analysis of variance (ANOVA).", ("ANOVA", "analysis of variance")),
        ("She had an electroencephalogram (EEG).", ("EEG", "electroencephalogram")),
        ("The network is peer-to-peer (P2P).", ("P2P", "peer to peer")),
        ("It spends on research and development (R&D).", ("R&D", "research and development")),
        ("He has Parkinson's disease (PD).", ("PD", "parkinson disease")),
        ("We tried a linear classifier (SVM).", None),
        ("We tried an SVM (see the appendix).", None),
        ("We tried an SVM (a fast support vector machine).", None),
        ("It lacks support. Vector machines (SVM) do not.", None),
        ("It is a support vector rainfall machine (SVM).", None),
        ("They said NASA (NASA) twice.", None),
        ("(SVM)", None),
        ("SVM (", None),
    ],
)
def test_definitions(text, defined):
    counts = count(analyse([Document("a", "", text)], Settings(language="en")))
    assert [definition[1:3] for definition in counts.definitions] == ([defined] if defined else [])


@pytest.mark.parametrize("method", get_args(Method))
def test_an_acronym_and_its_long_form_are_one_entry_in_every_document(method):
    for phrases in lists(USES, DEFINES, SPELLS, "A linear SVM has an edge in the word graph.", method=method)[:3]:
        assert [phrase for phrase in phrases if phrase.startswith(("SVM", "support vector m"))] == [
            "support vector machine"
        ]


def test_positions_and_occurrences_cover_both_forms():
    [entry] = [own for own in extract(DEFINES, positions=True, explain=True) if own.phrase == "support vector machine"]
    assert [DEFINES[at.start : at.end] for at in entry.positions] == ["support vector machine", "SVM", "SVMs", "SVM"]
    assert entry.reasons.occurrences == 4
    assert entry.reasons.signals


def test_an_acronym_with_several_meanings_joins_none():
    other = "The state variable model (SVM) is from control theory. The SVM has a matrix."
    first, second, third = lists(DEFINES, other, USES)
    assert {"SVM", "support vector machine"} <= set(first)
    assert {"SVM", "state variable model"} <= set(second)
    assert "SVM" in third


def test_a_rare_other_meaning_stays_apart_and_spoils_nothing():
    other = "The state variable model (SVM) is from control theory. The SVM has a matrix."
    *_, rare, user = lists(*(f"{DEFINES} It has {size} rows." for size in range(12)), other, USES)
    assert "SVM" in rare
    assert "support vector machine" not in rare
    assert "support vector machine" in user


@pytest.mark.parametrize("wording", ["convolution neural network", "convolutional neuralnetwork"])
def test_two_wordings_of_one_meaning_are_no_conflict(wording):
    usual, rare = "A convolutional neural network (CNN) sees.", f"A {wording} (CNN) looks."
    *_, user = lists(usual, f"{usual} It learns.", rare, "We trained a CNN on rainfall.")
    assert "convolutional neural network" in user


def test_two_letters_that_few_documents_define_are_left_alone():
    news = [f"The US raised its tariff by {size} points." for size in range(15)]
    assert all("ultrasound" not in phrases for phrases in lists("An ultrasound (US) shows the heart.", *news)[1:])


def test_an_ordinary_word_is_not_its_acronym():
    _, phrases = lists("We report mean average precision (MAP).", "The map shows a river. We drew the map by hand.")
    assert "map" in phrases
    assert "mean average precision" not in phrases


@pytest.mark.parametrize("listed", ["SVM", "svms", "Support Vector Machines"])
def test_either_form_in_a_list_stands_for_both(listed):
    texts = DEFINES, USES, SPELLS
    assert all({"SVM", "support vector machine"}.isdisjoint(phrases) for phrases in lists(*texts, block=[listed]))
    assert lists(*texts, top=1, keep=[listed]) == [["support vector machine"]] * 3


def test_the_users_synonyms_come_before_the_collections():
    assert "kernel method" in lists(DEFINES, USES, synonyms=[["kernel method", "support vector machine"]])[1]
    own = lists(DEFINES, USES, synonyms=[["state variable model", "SVM"]])[1]
    assert "state variable model" in own
    assert "support vector machine" not in own


def test_a_definition_that_the_corpus_model_never_counted_holds_in_its_own_document():
    settings, corpus = Settings(language="en"), Corpus(Counts.empty(), Settings())
    ranked = rank(analyse([Document("a", "", DEFINES), Document("b", "", USES)], settings), corpus, settings, 30)
    first, second = ranked.identities[: ranked.offsets[1]], ranked.identities[ranked.offsets[1] :]
    assert ("svm" in first, "svm" in second) == (False, True)
    assert ranked.acronyms(corpus.acronyms) == {
        first.index("support vector machine"): ("support vector machine", ["svm"])
    }
