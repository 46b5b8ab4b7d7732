import random
import socket

import pytest

import kephex_es as kephex
from kephex_es import languages
from kephex_es.corpus import tally
from kephex_es.pipeline import batching
from kephex_es.ranking import model
from support.indices import ARTICLES

METHODS = ["blend", "teket", "soc-pmi", "tfidf"]
PIECES = [
    *["wind", "turbine", "Solar", "PANELS", "heat-pump", "of", "the", "'s", "’s", "C++", ".NET", "U.S.", "5G", "12"],
    *["Dr.", "é", "ﬁ", "İ", "ß", "Σ", "城市", "метро", "By", "wrote"],
    *"-.,:;!?()<>$`&#=@/\\_'\"",
    *["\n", "\r\n", "\n\n", "-\n", "\t", "\u00ad", "\u0301", "\0", "\x1b[", "🐍", "```", "http://", "\ud800"],
    *[" "] * 40,
]


def by_id(documents, **options):
    return {result.id: result.keyphrases for result in kephex.extract(documents, **options)}


@pytest.mark.parametrize("method", METHODS)
def test_lists_are_ranked_distinct_and_in_input_order(method):
    results = list(kephex.extract(ARTICLES, method=method, top=7))
    assert [result.id for result in results] == [article["id"] for article in ARTICLES]
    for result in results:
        scores = [own.score for own in result.keyphrases]
        assert len({languages.identity(own.phrase, "en") for own in result.keyphrases}) == 7
        assert scores == sorted(scores, reverse=True)
        assert 0 < scores[-1] <= scores[0] <= 1


@pytest.mark.parametrize("method", METHODS)
def test_order_batch_size_and_workers_change_nothing(method, monkeypatch):
    expected = by_id(ARTICLES, method=method, workers=1)
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 7)
    assert by_id(random.Random(1).sample(ARTICLES, len(ARTICLES)), method=method, workers=3) == expected


def test_a_collection_that_outgrows_the_model_is_sampled_alike_in_any_batches(monkeypatch):
    whole = by_id(ARTICLES, workers=1)
    monkeypatch.setattr(tally, "MOST_WORDS", 3000)
    sampled = by_id(ARTICLES, workers=1)
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 7)
    assert by_id(ARTICLES[::-1], workers=3) == sampled != whole


def test_threads_that_each_load_the_model_rank_alike(monkeypatch):
    expected = by_id(ARTICLES, workers=1)
    monkeypatch.setattr(model, "_shipped", model._shipped.__wrapped__)  # as when they all find the cache empty
    assert by_id(ARTICLES, workers=2) == expected


def test_one_text_gives_what_a_collection_of_one_does():
    text = ARTICLES[0]["text"]
    assert kephex.extract(text) == next(kephex.extract([text])).keyphrases


def test_a_string_is_text_even_if_it_names_a_file(tmp_path):
    (path := tmp_path / "secret.txt").write_text("wind turbine")
    assert kephex.extract(str(path)) == []
    assert next(kephex.extract(path)).keyphrases[0].phrase == "wind turbine"


def test_opens_no_connection(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))
    assert all(by_id(ARTICLES[:3], method=method) for method in METHODS)


def test_positions_find_every_form_in_the_original_text():
    document = {"title": "🐍 Heat Pumps", "text": "A ﬁne heat-pump. The heat\npump's fan. In the heat, pumps fail."}
    found = {own.phrase.lower(): own for own in next(kephex.extract([document], positions=True)).keyphrases}
    (pump,) = [own for phrase, own in found.items() if languages.identity(phrase, "en") == "heat pump"]
    assert [document[at.field][at.start : at.end] for at in pump.positions] == ["Heat Pumps", "heat-pump", "heat\npump"]


@pytest.mark.parametrize("method", METHODS)
def test_any_text_gives_phrases_that_stand_where_their_positions_say(method):
    generator = random.Random(method)
    texts = ["".join(generator.choices(PIECES, k=generator.randrange(60))) for _ in range(400)]
    documents = [kephex.Document(str(number), "", text) for number, text in enumerate(texts)]
    checked = 0
    for result in kephex.extract(documents, method=method, language="en", positions=True, on_reject=lambda _: None):
        for own in result.keyphrases:
            assert 0 < own.score <= 1
            assert own.positions, (texts[int(result.id)], own)
            letters = languages.identity(own.phrase, "en")[0]
            assert all(
                letters in languages.identity(texts[int(result.id)][at.start : at.end], "en") for at in own.positions
            )
            checked += 1
    assert checked > 400


def test_explain_gives_the_evidence():
    text = "Wind turbines stand at sea. We service the wind turbines, and a crane lifts each wind turbine."
    first, *_, last = kephex.extract(text, explain=True)
    assert first.reasons.occurrences == 3
    assert first.reasons.teket == (3 + 3) * (3 + 3)
    assert first.reasons.soc_pmi > last.reasons.soc_pmi
    assert first.reasons.signals["frequency"] > last.reasons.signals["frequency"]
    assert [own.phrase for own in kephex.extract(text, explain=True)] == [own.phrase for own in kephex.extract(text)]


def test_a_bad_record_raises_unless_it_is_taken(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"id": "a", "text": "wind farm"}\n{broken\n')
    with pytest.raises(kephex.SourceError, match=r"a\.jsonl:2"):
        list(kephex.extract(path))
    rejects = []
    assert [result.id for result in kephex.extract(path, on_reject=rejects.append)] == ["a"]
    assert len(rejects) == 1


@pytest.mark.parametrize("options", [{"top": 0}, {"top": 10**9}, {"method": "magic"}, {"lsaf": 0}, {"workers": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(kephex.UsageError):
        list(kephex.extract(["wind farm"], **options))


def test_no_documents_give_no_results():
    assert list(kephex.extract([])) == []
