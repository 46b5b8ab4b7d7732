from collections import Counter

import pytest

from kephex_es.errors import NotFoundError, UsageError
from kephex_es.queries import Field, Period, Reader, Value
from kephex_es.settings import Settings, Vocabulary


def tally(sources):
    return Counter(phrase for source in sources for phrase in source["kephex"]["phrases"])


def counts(found):
    return {facet.phrase: facet.count for facet in found.facets}


def test_counts_are_those_of_the_stored_documents(news, stored):
    found = news.facets(size=10_000)
    assert (found.total, found.error_bound) == (len(stored), 0)
    assert counts(found) == tally(stored.values())
    assert news.facets(size=7).facets == found.facets[:7]


def test_the_leading_facets_are_topics(news):
    assert {"heat pump", "power grid"} <= {facet.phrase.lower().removesuffix("s") for facet in news.facets().facets}


def test_each_facet_drills_down_to_its_count(news, stored):
    awkward = [phrase for phrase in tally(stored.values()) if not phrase.replace(" ", "").isalnum()]
    for phrase in [*counts(news.facets(size=10)), *awkward[:40], "C++", "C#", "Node.js"]:
        holders = [source for source in stored.values() if phrase in source["kephex"]["phrases"]]
        found = news.facets(phrases=[phrase], size=500)
        assert holders, phrase
        assert (found.total, counts(found)) == (len(holders), tally(holders)), phrase


@pytest.mark.parametrize("form", ["Heat Pumps", "heat-pump", " HEAT  PUMP ", "heat pump's"])
def test_a_filter_takes_any_form(news, form):
    assert news.facets(phrases=form) == news.facets(phrases=["heat pump"])
    assert news.facets(phrases=form).total > 2


def test_chosen_phrases_must_all_be_present(news, stored):
    first, second = stored["coral-bleaching"]["kephex"]["phrases"][:2]
    both = [source for source in stored.values() if {first, second} <= set(source["kephex"]["phrases"])]
    assert news.facets(phrases=[first, second]).total == len(both)
    assert news.facets(phrases=["heat pump", "coral reef"]).total == 0


def test_a_text_query_narrows_the_counts(news, stored):
    holders = [source for source in stored.values() if "coral" in (source["title"] + source["text"]).lower()]
    assert counts(news.facets("coral", size=1000)) == tally(holders)


def test_distinctive_phrases_are_commoner_here_than_overall(news, stored):
    found = news.facets(where={"section": "Oceans"}, distinctive=True, size=5)
    here, overall = tally(s for s in stored.values() if s.get("section") == "Oceans"), tally(stored.values())
    assert any("coral" in facet.phrase for facet in found.facets)
    for facet in found.facets:
        assert (facet.count, facet.overall) == (here[facet.phrase], overall[facet.phrase])
        assert facet.count / found.total > facet.overall / len(stored)


def test_what_goes_with_a_phrase_is_not_the_phrase(news):
    found = news.facets(phrases=["heat pumps"], distinctive=True)
    assert found.facets
    assert not {"heat pump", "heat pumps"} & set(counts(found))


def test_distinctive_needs_a_selection(news):
    with pytest.raises(UsageError, match="Add a query"):
        news.facets(distinctive=True)
    assert news.facets("zzzz", distinctive=True).facets == []


def test_each_value_of_a_field_filters_to_its_count(news):
    found = news.facets(fields=["rating", "open", "code", "tags", "author.name"])
    assert found.fields["open"] == [Value("false", 53), Value("true", 27)]
    assert {value.value for value in found.fields["rating"]} == {"0", "0.5", "1", "1.5", "2"}
    for field, values in found.fields.items():
        for value in values:
            assert news.facets(where={field: value.value}, size=0).total == value.count, (field, value)


def test_fields_are_listed_by_kind(news):
    assert {Field("date", "date"), Field("views", "number"), Field("issued", "keyword")} <= set(news.fields())
    assert "text" not in {field.name for field in news.fields()}


def test_a_timeline_has_every_period(news, stored):
    dated = Counter(s["date"][:7] for s in stored.values() if "heat pump" in s["kephex"]["keys"])
    timeline = news.facets(phrases=["heat pump"], timeline="date", interval="month").timeline
    assert {period.start[:7]: period.count for period in timeline.periods if period.count} == dated
    assert [period.end for period in timeline.periods[:-1]] == [period.start for period in timeline.periods[1:]]


def test_the_interval_follows_the_span(news):
    assert news.facets(timeline="date").timeline.interval == "month"
    days = [Period("2021-04-05", "2021-04-06", 20), Period("2021-04-06", "2021-04-07", 20)]
    assert news.facets(where="issued=2021-04", timeline="issued").timeline.periods == days
    assert news.facets("zzzz", timeline="date").timeline.periods == []


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"timeline": "section"}, UsageError, "'section' holds no dates. These do: date, issued"),
        ({"timeline": "date", "interval": "decade"}, UsageError, "'decade'"),
        ({"interval": "year"}, UsageError, "needs a timeline"),
        ({"fields": ["Section"]}, NotFoundError, "no field 'Section'.*Did you mean 'section'"),
        ({"size": -1}, UsageError, "not -1"),
        ({"query": "a " * 600}, UsageError, "limit is 1,000"),
    ],
)
def test_mistakes_are_named(news, arguments, error, message):
    with pytest.raises(error, match=message):
        news.facets(**arguments)


def test_an_unknown_index_is_named(connection, index_name):
    with pytest.raises(NotFoundError, match=index_name):
        Reader(index_name, connection).facets()


def test_blocked_phrases_make_room_for_others(news):
    ranking = news.facets(size=45).facets
    reader = Reader(news.name, news.connection, block=[facet.phrase.upper() for facet in ranking[:40]])
    assert reader.facets(size=5).facets == ranking[40:]


def test_a_map_links_phrases_that_share_documents(news, stored):
    found = news.phrase_map(size=25)
    assert found.phrases == news.facets(size=25).facets
    assert len(found.links) > 10
    for link in found.links:
        both = sum({link.source, link.target} <= set(source["kephex"]["phrases"]) for source in stored.values())
        assert link.count == both
        assert 0 < link.strength <= 1
    assert news.phrase_map("zzzz").links == []


def test_counts_on_several_shards_are_within_their_bound(index, records):
    index.add(records, shards=3)
    exact, found = counts(index.facets(size=10_000)), index.facets(size=5)
    assert all(0 <= exact[facet.phrase] - facet.count <= found.error_bound for facet in found.facets)
    assert sum(exact.values()) == sum(len(hit.phrases) for hit in index.search(size=100).hits)


def test_a_synonym_filters_like_the_phrase_it_stands_for(index):
    texts = ["The lorry left the depot. Each lorry is loaded.", "The truck left the yard. Each truck is washed."]
    settings = Settings(vocabulary=Vocabulary(synonyms=(("truck", "lorry", "heavy goods vehicle"),)))
    index.add([{"text": text} for text in [*texts, "Bread needs flour."]], settings=settings)
    for form in ("truck", "Lorries", "heavy goods vehicles"):
        assert index.facets(phrases=[form]).total == index.search(form).total == 2
