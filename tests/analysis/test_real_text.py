"""Text as it really comes, and the phrases that it should and should not give."""

import pytest

import kephex_es as kephex
from kephex_es.languages import identity


def phrases(text, **options):
    return [keyphrase.phrase for keyphrase in kephex.extract(text, top=30, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("COVID-19 is not H5N1, and neither is carried by 5G.", {"COVID-19", "H5N1", "5G"}),
        ("We write in C++, in C# and in C, for .NET and for Node.js.", {"C++", "C#", "C", ".NET", "Node.js"}),
        ("AT&T spent on R&D for TCP/IP in 2021.", {"AT&T", "R&D", "TCP/IP"}),
        ("Apollo 11 landed in 1969.", {"Apollo 11"}),
        ("Peer-to-peer lending needs real-time scoring.", {"peer-to-peer lending", "real-time scoring"}),
        ("Solar irri-\ngation pumps", {"solar irrigation pumps"}),
        ("Solar irri-\r\n  gation pumps", {"solar irrigation pumps"}),
        ("Solar irri\u00ad\ngation pumps", {"solar irrigation pumps"}),
        ("The ﬁnancial crisis hit soft\u00adware ﬁrms.", {"financial crisis", "software firms"}),
        ("They sell real-\ntime systems.", {"real-time systems"}),
        ("The cafe\u0301\u00a0owners met the café owners.", {"café owners"}),
        ("Crews repaired the bridge. Traffic resumed.", {"crews", "bridge", "traffic"}),
        ("Crews repaired the bridge.Traffic resumed.", {"crews", "bridge", "traffic"}),
        ("It snowed in the U.S. Traffic stopped.", {"U.S.", "traffic"}),
        ("soup -- bread", {"soup", "bread"}),
        ("soup—bread", {"soup", "bread"}),
        ("the cost of the repair", {"cost", "repair"}),
        ("Packing list\n- rain jacket\n- head torch", {"packing list", "rain jacket", "head torch"}),
        ("Packing list\r\n1. rain jacket\r\n2. head torch", {"packing list", "rain jacket", "head torch"}),
        ("rain jacket\nhead torch\nwater bottle", {"rain jacket", "head torch", "water bottle"}),
        ("solar power\n\nwind energy", {"solar power", "wind energy"}),
        ("# Solar power\nwind energy is cheap.", {"solar power", "wind energy"}),
        ("fuel type\tunit cost", {"fuel type", "unit cost"}),
        ("We installed a solar irrigation\npump near the farm.", {"solar irrigation pump", "farm"}),
        ("The WHO issued advice to anyone who asked.", {"WHO", "advice"}),
        ("FLOOD WARNING FOR THE COAST", {"flood warning", "coast"}),
        ("Machine Learning For Climate Science", {"machine learning", "climate science"}),
        ("New York is where the Bank of England was sued.", {"New York", "Bank of England"}),
        ("She has Parkinson’s disease.", {"Parkinson's disease"}),
        ("They sold the shipyard last year.", {"shipyard"}),
        ("It was the pump's.", {"pump"}),
    ],
)
def test_gives_exactly_these_phrases(text, expected):
    assert set(phrases(text)) == expected


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.com/garden/hose-guide?colour=green",
        "www.garden-hose.example.org",
        "garden.hose@example.org",
        "/usr/share/garden/hose.txt",
        r"C:\Garden\hose",
        '<a href="/garden/hose" class="green link">',
        "<br/>&nbsp;&#169;</div>",
        r"$garden_i = \alpha hose$",
        "garden_hose(colour, length)",
        "garden = hose",
        "`garden hose`",
        "\n```\ngarden hose\n```\n",
        "\nint garden hose = water(3);\n",
        "\x1b[1;31m",
        "3.6m 10km 21st 2021",
        "x" * 200,
    ],
)
def test_what_is_not_prose_gives_no_phrase(noise):
    assert set(phrases(f"We like solar panels, {noise} and we like wind farms.")) == {"solar panels", "wind farms"}


def test_prices_and_comparisons_are_not_taken_for_markup():
    found = phrases("It is $5 for solar panels or $6 if costs <wind farms and tidal lagoons> 3.")
    assert {"solar panels", "wind farms", "tidal lagoons"} <= set(found)


@pytest.mark.parametrize(
    "byline", ["By Ortwin Quell, Staff Writer", "Ortwin Quell wrote:", "Ortwin Quell | Quell Labs | oq@example.org"]
)
def test_a_byline_gives_no_phrase(byline):
    assert phrases(f"{byline}\nThe flood barrier failed.") == ["flood barrier"]


def test_nothing_spans_title_and_body():
    (result,) = kephex.extract([{"title": "Road bridge", "text": "traffic has resumed."}])
    assert {keyphrase.phrase for keyphrase in result.keyphrases} == {"road bridge", "traffic"}


def test_variants_are_one_entry():
    found = phrases(
        "We fit each heat pump. Heat pumps are quiet, and so is a heat-pump, as the heat pump's maker says."
    )
    assert sum(identity(phrase, "en") == "heat pump" for phrase in found) == 1


def test_a_heading_takes_the_capitals_of_the_body():
    (result,) = kephex.extract([{"title": "APPLE SHARES RISE", "text": "Investors bought into Apple on Monday."}])
    assert any(keyphrase.phrase.startswith("Apple") for keyphrase in result.keyphrases)
    assert not any("APPLE" in keyphrase.phrase or "apple" in keyphrase.phrase for keyphrase in result.keyphrases)


@pytest.mark.parametrize("method", ["blend", "teket", "soc-pmi", "tfidf"])
@pytest.mark.parametrize("text", ["", " \n", "Thanks", "it is what it is", "1 2 3", "?!", "\0"])
def test_little_text_gives_no_phrases(text, method):
    assert phrases(text, method=method) == []


@pytest.mark.parametrize("language", ["en", "fr", "ru"])
def test_a_possessive_ending_is_no_phrase(language):
    assert phrases("Acme's", language=language) == ["Acme"]


def test_the_end_of_a_long_document_counts():
    text = "The committee met again and nothing was decided. " * 20_000 + "We saw a tidal lagoon. " * 2000
    assert "tidal lagoon" in phrases(text)


def test_an_amount_is_no_phrase_however_often_it_is_given():
    assert phrases("We owe the bank 5 mln dlrs, or perhaps 7 mln dlrs.") == ["bank"]
