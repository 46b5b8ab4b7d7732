import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kephex_es
from kephex_es import languages
from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, count
from kephex_es.documents import Document
from kephex_es.ranking import rank
from kephex_es.settings import Settings
from languages.samples import ALL, SIMPLER, TAGGED, UNSPACED

METHODS = ("blend", "teket", "soc-pmi", "tfidf")


def phrases(text, top=100, **choices):
    return [own.phrase for own in kephex_es.extract(text, top=top, **choices)]


@pytest.mark.parametrize("code", ALL)
def test_each_language_gives_its_own_kind_of_phrase(code):
    text, wanted = ALL[code]
    assert {languages.identity(own, code) for own in wanted} <= {
        languages.identity(own, code) for own in phrases(text, top=10)
    }


@pytest.mark.parametrize("method", METHODS)
def test_every_method_serves_a_mixed_collection(method):
    results = list(kephex_es.extract([text for text, _ in ALL.values()], method=method, positions=True))
    for (text, _), result in zip(ALL.values(), results, strict=True):
        assert result.keyphrases, text
        assert all(own.phrase.casefold() in text.replace("’", "'").casefold() for own in result.keyphrases)


@pytest.mark.parametrize(
    ("code", "text", "never"),
    [
        ("fr", "Le parc éolien de Bretagne produit beaucoup.", "éolien de Bretagne"),
        ("fr", "Il a vu hier matin la police dans la rue.", "matin la police"),
        ("fr", "Nous utilisons un réseau de petits capteurs.", "réseau de petits"),
        ("de", "Wir wissen, dass die Regierung hohe Steuern plant.", "Regierung hohe Steuern"),
        ("nl", "Morgen krijgt de gemeente nieuwe scholen.", "gemeente nieuwe scholen"),
    ],
)
def test_a_phrase_is_one_noun_group(code, text, never):
    found = phrases(text, language=code)
    assert found
    assert never not in found


def test_a_german_phrase_is_shown_in_its_plain_form_if_the_text_has_it():
    text = (
        "Die Folgen der künstlichen Intelligenz und die Kosten des Datenschutzes sind hoch. Wer mit der künstlichen "
        "Intelligenz arbeitet, kennt die Regeln des Datenschutzes. Aber künstliche Intelligenz braucht Datenschutz."
    )
    assert {"künstliche Intelligenz", "Datenschutz"} <= set(phrases(text))


@pytest.mark.parametrize("code", TAGGED)
def test_no_phrase_begins_or_ends_with_a_stop_word(code):
    stop = set(languages.load(code).lists["stop"])
    assert not stop & {phrase.lower().split()[end] for phrase in phrases(TAGGED[code][0]) for end in (0, -1)}


@pytest.mark.parametrize("code", ["ru", "hi", "ar", "el", "vi"])
def test_words_stay_whole_with_their_marks(code):
    text = SIMPLER[code][0]
    whole = {word.strip(".,،।").lower() for word in text.split()}
    assert {word for phrase in phrases(text) for word in phrase.lower().split()} <= whole


def test_a_chinese_clause_in_an_english_text_is_no_keyphrase():
    found = phrases(TAGGED["en"][0] + " A sign near the 地铁 says 城市地铁今天正式开通运营 in red.")
    assert [phrase for phrase in found if not phrase.isascii()] == ["地铁"]


def test_tokens_of_segmented_text_point_into_the_text_as_it_came():
    document = Document("1", "𠮷野家の牛丼", "見てhttps://example.org/a?b=1を。電気自動車、EV")
    tokens = analyse([document], Settings()).tokens
    _, body, end = tokens.bounds[0]
    pieces = [
        document.text[start:stop] for start, stop in zip(tokens.start[body:end], tokens.end[body:end], strict=True)
    ]
    assert pieces[-6:] == ["を", "。", "電気", "自動車", "、", "EV"]


def test_a_mixed_batch_gives_what_each_document_gives_alone():
    documents = [Document(code, "", text) for code, (text, _) in ALL.items()]
    batch = analyse(documents, Settings())
    corpus = Corpus(count(batch), Settings())
    alone = [rank(analyse([document], Settings()), corpus, Settings(), 10).phrases for document in documents]
    assert rank(batch, corpus, Settings(), 10).phrases == [phrase for own in alone for phrase in own]


PIECES = [
    "l'",
    "L’",
    "d'",
    "dell'",
    "'s",
    "U.S.",
    "COVID-19",
    "C++",
    "5G",
    "-",
    "Straße",
    "İzmir",
    "ﬁn",
    "e\u0301te",
    "ｶﾞｽ",
]


@pytest.mark.parametrize("code", [*TAGGED, "ru", "hi", "tr", "el", "und", *UNSPACED])
@settings(max_examples=25, deadline=None, derandomize=True)
@given(data=st.data())
def test_a_filter_finds_the_identity_that_ranking_gave(code, data):
    text = ALL[code][0]
    words = [text[at : at + 3] for at in range(len(text))] if code in UNSPACED else text.split()
    piece = st.sampled_from(words) | st.sampled_from(PIECES)
    pieces = data.draw(st.lists(st.tuples(piece, st.sampled_from(["", " ", " ", " ", " de "])), max_size=30))
    chosen = Settings(language=code)
    batch = analyse([Document("1", "", text + " " + "".join(map("".join, pieces)))], chosen)
    for method in ("blend", "teket"):
        ranked = rank(batch, Corpus(count(batch), chosen), replace(chosen, method=method), 1000)
        assert ranked.identities == [languages.identity(phrase, code) for phrase in ranked.phrases]


def extracted(kephex, tmp_path, *codes):
    for code in codes:
        (tmp_path / f"{code}.txt").write_text(ALL[code][0], "utf-8")
    return kephex("extract", str(tmp_path), "--json")


def test_extract_says_which_languages_it_saw(kephex, tmp_path):
    assert "Languages" not in extracted(kephex, tmp_path, "en").err
    said = " ".join(extracted(kephex, tmp_path, "fr", "ru").err.split())
    assert "Languages: English 1, French 1, Russian 1." in said
    assert "no folding of inflections, took: Russian." in said


def test_without_the_segmenter_chinese_gives_a_notice_and_no_clauses(kephex, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py", None)
    result = extracted(kephex, tmp_path, "zh")
    assert result.status == 0
    assert [own["phrase"] for own in result.json[0]["keyphrases"]] == ["5G"]
    assert "pip install 'kephex-es[segmenter]'" in " ".join(result.err.split())


def test_a_wrong_language_option_is_wrong_usage(kephex):
    result = kephex("extract", "-", "--language", "french", input="Bonjour")
    assert result.status == 2
    assert "Did you mean 'fr'?" in result.err


@pytest.mark.parametrize("code", [None, "de", "fr", "ru", "zh", "ja", "cy"])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(texts=st.lists(st.text(st.characters() | st.sampled_from("de l' 城市の。ニュ\n-'.")), max_size=4))
def test_any_text_is_survived_in_any_language(code, texts):
    chosen = Settings(language=code)
    batch = analyse([Document(str(number), text[:5], text) for number, text in enumerate(texts)], chosen)
    ranked = rank(batch, Corpus(count(batch), chosen), chosen, 10)
    assert len(ranked.offsets) == len(texts) + 1
    assert all(ranked.phrases)
    assert ((ranked.scores > 0) & (ranked.scores <= 1)).all()


def test_only_the_languages_in_use_are_loaded():
    script = f"""if True:
        import sys, pathlib, kephex_es
        opened = set()
        sys.addaudithook(lambda event, args: event == "open" and opened.add(pathlib.Path(str(args[0]))))
        kephex_es.extract({ALL["fr"][0]!r})
        print(*sorted(path.name for path in opened if path.parent.name == "data"))
    """
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["detection.npz", "fr.forms.gz", "fr.npz", "fr.toml", "languages.toml"]
