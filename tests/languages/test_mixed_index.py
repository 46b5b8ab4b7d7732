import pytest

from kephex_es.index import Index
from languages.samples import ALL


@pytest.fixture(scope="module")
def mixed(engine_url, new_index_name):
    index = Index(new_index_name(), engine_url)
    report = index.add([{"id": code, "text": text} for code, (text, _) in ALL.items()])
    assert report.languages == dict.fromkeys(ALL, 1)
    return index


@pytest.mark.parametrize(
    ("phrase", "code"),
    [
        ("Réseaux de neurones", "fr"),
        ("traitement de l’eau", "fr"),
        ("neuronales Netz", "de"),
        ("red neuronal", "es"),
        ("neuraal netwerk", "nl"),
        ("Линия Метро", "ru"),
        ("मेट्रो लाइन", "hi"),
        ("城市地铁", "zh"),
        ("電気自動車", "ja"),
        ("พลังงานแสงอาทิตย์", "th"),
    ],
)
def test_a_filter_takes_any_form_in_any_language(mixed, phrase, code):
    assert [hit.id for hit in mixed.search(phrases=[phrase]).hits] == [code]


@pytest.mark.parametrize(
    ("query", "code"), [("Datenschutz", "de"), ("аэропорт", "ru"), ("地铁", "zh"), ("mahindi", "und")]
)
def test_every_document_is_searchable(mixed, query, code):
    assert mixed.search(query).hits[0].id == code


@pytest.mark.parametrize("code", ["fr", "it", "de", "hi", "zh", "ja", "th"])
def test_every_keyphrase_is_found_again_in_its_text(mixed, code):
    stored = mixed.show(code)
    assert {mark.phrase for mark in mixed.marks(stored)[1]} >= {own.phrase for own in stored.keyphrases[:3]}


@pytest.mark.parametrize(
    ("prefix", "phrase"), [("künstl", "Intelligenz"), ("城市", "城市地铁"), ("traitement de l'e", "eau")]
)
def test_phrases_are_completed(mixed, prefix, phrase):
    assert any(facet.phrase.endswith(phrase) for facet in mixed.suggest(prefix))
