from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kephex_es import Settings, Vocabulary
from kephex_es.errors import NotFoundError, UsageError
from kephex_es.languages import identity
from kephex_es.queries import Reader, Segment
from kephex_es.queries.highlights import SNIPPET, Highlighter, marks


def marked(segments):
    return [segment.text for segment in segments if segment.match]


def test_documents_about_the_query_come_before_mentions(index):
    index.add(
        [
            {"id": "mention", "text": "Pump it, and heat it. Heat it, and pump it."},
            {
                "id": "about",
                "text": "A heat pump warms a house. It draws on air, water or soil, and needs little power.",
            },
            {"id": "other", "text": "Bread needs flour, water, salt and time."},
        ]
    )
    assert [hit.id for hit in index.search("heat pump").hits] == ["about", "mention"]


def test_a_hit_has_highlights_phrases_and_fields(news, stored):
    [hit] = news.search("coral bleaching", size=1, fields=["section", "author.name", "tags"]).hits
    source = stored[hit.id]
    assert (hit.title, hit.phrases) == (source["title"], source["kephex"]["phrases"])
    assert {"coral", "bleaching"} <= {word.lower() for word in marked(hit.snippet)}
    assert "".join(segment.text for segment in hit.title_segments) == hit.title
    assert hit.fields == {"section": "Oceans", "author.name": source["author"]["name"], "tags": source["tags"]}


@pytest.mark.parametrize("query", ["", "water"])
def test_pages_neither_skip_nor_repeat(news, query):
    whole = news.search(query, size=100)
    pages = [news.search(query, size=7, offset=offset) for offset in range(0, whole.total, 7)]
    assert whole.total == len(whole.hits) > 14
    assert [hit.id for page in pages for hit in page.hits] == [hit.id for hit in whole.hits]


def test_a_search_and_its_facets_agree(news):
    page = news.search("battery", where="section=Energy", facets=5)
    assert page.facets == news.facets("battery", where="section=Energy", size=5)
    assert page.total == page.facets.total > 0


@pytest.mark.parametrize("query", ["C++ AND (", "*", '"', "text:coral zzzz", "\\", "a" * 1000])
def test_nothing_in_a_query_is_syntax(news, query):
    assert {hit.id for hit in news.search(query).hits} <= {"a/b c?", "sharp"}


def test_names_with_symbols_find_their_own_document_first(news):
    assert [news.search(name).hits[0].id for name in ("C++", "c#", "node.js")] == ["a/b c?", "sharp", "node"]


def test_paging_past_the_engines_window_is_refused(news):
    with pytest.raises(UsageError, match="Narrow the search"):
        news.search(offset=9_995)


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("hea", "heat pump"),
        ("PUM", "heat pump"),
        ("heat-p", "heat pump"),
        ("heat pumps", "heat pump"),
        ("c+", "c++"),
        ("node.", "node.js"),
        ("cafe c", "café culture"),
    ],
)
def test_suggestions_complete_any_word(news, prefix, expected):
    assert expected in [found.phrase.lower().replace("pumps", "pump") for found in news.suggest(prefix)]


def test_suggestions_need_no_accents_in_any_alphabet(index):
    typed = {"dvorak": "Dvořák", "erdog": "Erdoğan", "ISTAN": "İstanbul", "lodz": "Łódź", "nguyen": "Nguyễn"}
    typed |= {"timis": "Timișoara", "tromso": "Tromsø", "diyarbakir": "Diyarbakır", "αθην": "Αθήνα", "орел": "Орёл"}
    settings = Settings(language="en", vocabulary=Vocabulary(keep=list(typed.values())))
    index.add([{"id": name, "text": f"About {name}."} for name in typed.values()], settings=settings)
    assert {prefix: [found.phrase for found in index.suggest(prefix)] for prefix in typed} == {
        prefix: [name] for prefix, name in typed.items()
    }
    assert index.suggest("ерел") == index.suggest("dverak") == []


def test_suggestions_are_the_facets_with_such_a_word(news):
    facets = news.facets(where="section=Energy", size=10_000).facets
    expected = [f for f in facets if any(word.startswith("ba") for word in f.phrase.lower().replace("-", " ").split())]
    assert news.suggest("ba", where="section=Energy", size=100) == expected != []


@pytest.mark.parametrize("prefix", [".*", "[", "\\", '"', "(a|b)", "@", "~<1-9>&", "a e " * 50, "ia " * 30, "😀", "ß^"])
def test_nothing_in_a_prefix_is_syntax(news, prefix):
    assert news.suggest(prefix) == []


def test_show_gives_the_document_back(news, records):
    record, shown = records[0], news.show(records[0]["id"])
    assert {"title": shown.title, "text": shown.text} | shown.fields == record
    assert [found.score for found in shown.keyphrases] == sorted((f.score for f in shown.keyphrases), reverse=True)
    in_title, in_text = news.marks(shown)
    assert {mark.phrase for mark in in_title + in_text} >= {shown.keyphrases[0].phrase}
    assert news.show("a/b c?").title == "<b>C++</b> [red]"
    with pytest.raises(NotFoundError, match="no document 'nope'"):
        news.show("nope")


def test_a_blocked_phrase_is_shown_nowhere(news):
    reader, id = Reader(news.name, news.connection, block=["Heat Pumps"]), "how-heat-pumps-work"

    def shown(source):
        return [
            [found.phrase for found in source.show(id).keyphrases],
            [found.phrase for found in source.suggest("pump")],
            [phrase for hit in source.search("heat pump").hits for phrase in hit.phrases],
            [phrase for relative in source.related(id) for phrase in relative.shared],
            [found.phrase for found in source.phrase_map().phrases],
        ]

    assert all({"heat pump", "heat pumps"} & set(phrases) for phrases in shown(news))
    assert not any({"heat pump", "heat pumps"} & set(phrases) for phrases in shown(reader))


def test_a_snippet_shows_where_the_words_meet():
    text = "A pump stood idle. " + "Nothing happened. " * 40 + "Later, heated water was pumped\nuphill. " + "End. " * 90
    snippet = Highlighter("the heat pumps", "en").snippet(text)
    assert marked(snippet) == ["heated", "pumped"]
    assert snippet[0] == Segment("… ")
    assert len("".join(segment.text for segment in snippet)) <= SNIPPET + 4


def test_words_are_marked_in_any_case_after_a_letter_that_grows_in_lower_case():
    assert marked(Highlighter("pump izmir", "en").whole("İİ İzmir's PUMPS")) == ["İzmir's", "PUMPS"]


def test_words_are_marked_in_order_wherever_their_first_letters_overlap():
    found = Highlighter("anagram nab c", "en").whole("banana nabs an anagram in C, nab")
    assert marked(found) == ["nabs", "anagram", "C", "nab"]


@pytest.mark.parametrize("typed", ["\u00b5mol", "\u03bcmol"])
def test_both_spellings_of_micro_are_marked(typed):
    assert len(marked(Highlighter(typed, "en").whole("5 \u00b5mol and 5 \u03bcmol"))) == 2


def test_marks_cover_whole_phrases_in_any_form():
    text = "😀 Heat-pumps, a heat\npump's fan; heat. Pump it with C++ or .NET, not C."
    phrases = {"heat pump": "heat pump", "pump": "pump", "c++": "C++", ".net": ".NET"}
    found = [text[mark.start : mark.end] for mark in marks(text, phrases, ["en"])]
    assert found == ["Heat-pumps", "heat\npump's", "Pump", "C++", ".NET"]


def test_a_phrase_is_marked_if_its_first_word_folds_to_several():
    [mark] = marks("The \ufdfa shares fell.", {identity("\ufdfa shares", "en"): "found"}, ["en"])
    assert (mark.start, mark.end) == (4, 12)


@settings(derandomize=True, max_examples=150)
@given(st.text("ab c.+'İß<\n\u0301", max_size=12), st.text("ab c.+'İß<\n\u0301", max_size=60))
def test_segments_join_to_the_text(query, text):
    highlighter = Highlighter(query, "en")
    assert "".join(segment.text for segment in highlighter.whole(text)) == text
    assert all(segment.text for segment in highlighter.whole(text) + highlighter.snippet(f"{text} {query}"))


@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_accents_are_found_whether_or_not_they_are_composed(index, typed):
    texts = {"café": "The café culture is a big attraction.", "풍력": "풍력 발전소는 바다에 있습니다."}
    forms = ("NFC", "NFD")
    index.add([{"id": word + form, "text": normalize(form, text)} for word, text in texts.items() for form in forms])
    for word in texts:
        assert {hit.id for hit in index.search(normalize(typed, word)).hits} == {word + form for form in forms}
    assert index.search("풍력발전소 " * 16).total == index.search("풍력발전소").total
