import itertools

import pytest

import kephex_es as kephex

FOOTER = "Acme Mail confidentiality notice"
SUBJECTS = [
    f"{kind} {thing}"
    for kind, thing in itertools.product(
        ["copper", "granite", "bamboo", "leather", "marble", "plastic", "rubber", "timber", "velvet", "wool"],
        ["bridge", "kettle", "ladder", "saddle", "tunnel", "helmet", "basket", "violin", "carpet", "barrel"],
    )
]


def lists(documents, **options):
    return [[own.phrase for own in result.keyphrases] for result in kephex.extract(documents, **options)]


@pytest.mark.parametrize("method", ["blend", "teket", "soc-pmi", "tfidf"])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n-- \n"])
def test_a_footer_gives_no_phrase(method, gap):
    found = lists([f"We ordered a {subject}.{gap}{FOOTER}" for subject in SUBJECTS], method=method)
    assert found == [[subject] for subject in SUBJECTS]


def test_a_footer_on_few_of_the_documents_gives_no_phrase():
    texts = [f"We ordered a {subject}. {FOOTER * (index < 10)}" for index, subject in enumerate(SUBJECTS)]
    assert lists(texts) == [[subject] for subject in SUBJECTS]


def test_a_footer_that_runs_on_from_the_text_leads_no_list():
    found = lists([f"we ordered a {subject}, see {FOOTER}" for subject in SUBJECTS])
    assert [own[0] for own in found] == SUBJECTS


def test_a_title_is_enough_to_set_a_footer_aside():
    found = lists([{"title": subject, "text": FOOTER} for subject in SUBJECTS])
    assert found == [[subject] for subject in SUBJECTS]


def test_copies_of_a_story_keep_their_phrases_but_not_their_footer():
    found = lists([f"We ordered a {subject}. {FOOTER}" for subject in SUBJECTS[:5] * 30])
    assert found == [[subject] for subject in SUBJECTS[:5] * 30]


def test_a_subject_that_every_document_shares_is_kept():
    found = lists([f"The wind turbine fell on a {subject}." for subject in SUBJECTS])
    assert all("wind turbine" in own for own in found)
