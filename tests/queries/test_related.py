import random
from itertools import permutations

import pytest

from kephex_es.errors import NotFoundError, UsageError
from kephex_es.queries import Mix, Reader
from kephex_es.queries.likeness import Likeness, Story
from kephex_es.queries.related import PHRASES_EACH
from support.indices import ARTICLES

CORAL = [
    {"id": "a", "title": "Reefs fade", "text": "Coral bleaching is common along the coast in hot summers."},
    {"id": "b", "title": "Divers report", "text": "Divers have mapped the coral bleaching that hit three islands."},
    {"id": "c", "title": "Bread", "text": "Sourdough needs flour, salt and a warm kitchen."},
]


def ids(relatives):
    return [relative.id for relative in relatives]


def test_relatives_are_on_the_same_subject(news, stored):
    articles = [id for id, source in stored.items() if "section" in source]
    lists = news.related_each(articles, size=3)
    same = [stored[id]["section"] == stored[other].get("section") for id in articles for other in ids(lists[id])]
    assert len(same) == 3 * len(articles)
    assert sum(same) / len(same) > 0.65  # by chance it would be 0.13


def test_each_relative_says_what_it_shares(news, stored):
    own, relatives = stored["how-heat-pumps-work"], news.related("how-heat-pumps-work")
    assert "how-heat-pumps-work" not in ids(relatives)
    assert [r.score for r in relatives] == sorted((r.score for r in relatives), reverse=True)
    assert relatives[0].shared
    for relative in relatives:
        other = stored[relative.id]
        assert relative.title == other["title"]
        assert set(relative.shared) == set(own["kephex"]["phrases"]) & set(other["kephex"]["phrases"])
        assert set(relative.words) <= set(own["kephex"]["terms"].split()) & set(other["kephex"]["terms"].split())


def test_phrases_alone_find_the_documents_that_share_one(news, stored):
    id = "how-heat-pumps-work"
    own = set(list(stored[id]["kephex"]["weights"])[:PHRASES_EACH])
    sharing = {other for other, source in stored.items() if own & source["kephex"]["weights"].keys()} - {id}
    assert (
        set(ids(news.related_each([id], size=100, mix=Mix(words=False, neighbours=False, themes=False))[id]))
        == sharing
        != set()
    )


def test_several_ids_take_one_read_and_one_search(news):
    requests = []
    reader = Reader(news.name, news.connection, on_request=lambda method, path, body: requests.append(path))
    asked = ["coral-bleaching", "passkeys", "a/b c?", "empty"]
    lists = reader.related_each(asked)
    assert [path.rpartition("/")[2] for path in requests] == ["_mget", "_msearch"]
    assert lists == {id: news.related(id) for id in asked}
    assert lists["empty"] == []


def test_filters_apply(news, stored):
    found = news.related("winter-peak", where="section=Housing", phrases=["heat pumps"])
    assert found
    assert all(stored[id]["section"] == "Housing" and "heat pump" in stored[id]["kephex"]["keys"] for id in ids(found))


def test_a_history_gets_more_of_each_interest(news, stored):
    history = ["coral-bleaching", "how-heat-pumps-work"]
    found = ids(news.related_to_all(history, size=8))
    assert not set(history) & set(found)
    assert {"Oceans", "Housing"} <= {stored[id]["section"] for id in found}
    assert ids(news.related_to_all(history[:1])) == ids(news.related(history[0]))
    assert len(news.related_to_all([id for id in stored if id != "passkeys"])) == 1


def test_a_text_is_treated_as_its_stored_twin(news, stored):
    source = stored["coral-bleaching"]
    found = news.related_to_text(source["text"], title=source["title"])
    assert ids(found) == ["coral-bleaching", *ids(news.related("coral-bleaching", size=9))]
    assert news.keyphrases(source["text"], title=source["title"]) == news.show("coral-bleaching").keyphrases
    assert news.related_to_text("it is what it is \ud800") == []


def test_mistakes_are_named(news):
    with pytest.raises(NotFoundError, match="no document 'nope', 'nor this'"):
        news.related_each(["passkeys", "nope", "nor this"])
    with pytest.raises(NotFoundError, match="no document 'nope'"):
        news.related("nope")
    with pytest.raises(UsageError, match="no text"):
        news.related_to_text(" ")
    with pytest.raises(UsageError, match="cannot be empty"):
        news.related("")


@pytest.mark.parametrize("runs", [[CORAL], [[document] for document in CORAL]], ids=["at once", "one by one"])
def test_an_index_of_three(index, runs):
    for documents in runs:
        index.add(documents)
    assert [(r.id, r.shared) for r in index.related("a")] == [("b", ["coral bleaching"])]
    assert ids(index.related("b")) == ["a"]


def test_copies_of_a_story_count_once(index, records):
    story = next(record for record in records if record["id"] == "marine-heatwaves")
    copies = [
        {"id": f"copy{n}", "title": f"{story['title']} ({n})", "text": f"{story['text']} Reported by desk {n}."}
        for n in range(60)
    ]
    index.add(records + copies)
    family = {"marine-heatwaves", *(copy["id"] for copy in copies)}
    assert len(family.intersection(ids(index.related("coral-bleaching", size=8)))) == 1
    found = index.related_to_text(story["text"], size=8)
    [shown] = [relative for relative in found if relative.id in family]
    assert len(found) == 8
    assert {shown.id, *shown.copies} == family


def test_a_copy_is_known_though_it_comes_in_a_later_run(index):
    texts = [" ".join(article["text"] for article in ARTICLES[start : start + 4]) for start in range(0, 80, 4)]
    for run in ("first", "later"):
        index.add({"id": f"{run}{number}", "text": text} for number, text in enumerate(texts[:: 1 + (run == "later")]))
    for number, text in enumerate(texts[::2]):
        [best] = index.related_to_text(text, size=1)
        assert {best.id, *best.copies} == {f"first{2 * number}", f"later{number}"}


def test_short_texts_that_differ_in_a_word_are_no_copies(index):
    towns = ["".join(letters).title() for letters in permutations("abelo", 5)][:60]
    index.add({"id": town, "text": f"Hotels in {town}"} for town in towns)
    assert sorted(ids(index.related_to_text("hotels", size=100))) == sorted(towns)


def test_words_in_common_are_readable_and_not_those_of_shared_phrases():
    words = ["real-time", "珊-瑚-礁", "x-ray", "system"]
    likeness = Likeness("", {"real time system": "real-time systems"}, {}, words, [], [])
    assert likeness.shared_words(likeness) == ["珊瑚礁", "x-ray"]


@pytest.mark.parametrize(
    ("common", "own", "title", "is_copy"),
    [
        (40, 1, "Jobless total drops", True),
        (24, 2, "UPDATE: Unemployment falls in March", True),
        (24, 2, "Unemployment falls in April", False),
        (5, 0, "Unemployment falls in April", False),
        (20, 5, "Unemployment falls in March", False),
    ],
)
def test_the_next_report_of_a_series_is_no_copy(common, own, title, is_copy):
    def story(title, first):
        bits = [*range(common), *range(first, first + own)]
        return Story("id", 1, Likeness(title, {}, {}, list(map(str, bits)), [], [], sum(1 << bit for bit in bits)))

    assert story(title, 100).is_copy_of(story("Unemployment falls in March", 200)) == is_copy


def test_boilerplate_relates_nothing_and_leads_no_facet(index):
    chance = random.Random(1)
    footer = "Acme Mail confidentiality notice: this private message is for the intended recipient."

    def name():
        return "".join(chance.choice("bdklmprt") + chance.choice("aiou") for _ in range(4)).title()

    notes = [{"id": str(n), "text": f"It was {name()} in {name()} with {name()}.\n\n{footer}"} for n in range(200)]
    index.add(notes + CORAL)
    assert index.related("0") == []
    assert index.facets().facets[0].phrase == "coral bleaching"


def test_an_enriched_index_with_its_own_routing_and_formats(index, connection):
    properties = {"title": {"type": "text"}, "text": {"type": "text"}, "day": {"type": "date", "format": "dd/MM/yyyy"}}
    connection.request(
        "PUT", f"/{index.name}", {"mappings": {"_routing": {"required": True}, "properties": properties}}
    )
    for day, document in enumerate(CORAL, 1):
        options = {"routing": "north", "refresh": True}
        connection.request(
            "PUT", f"/{index.name}/_doc/{document['id']}", document | {"day": f"0{day}/04/2021"}, options
        )
    index.enrich()
    assert ids(index.related("a", where="day>=2021-04-02")) == ["b"]
    assert [hit.id for hit in index.search("divers coral").hits] == ["b"]
    found = index.facets(timeline="day", fields=["day"])
    connection.request("PUT", f"/{index.name}/_doc/late", CORAL[0], options)
    with pytest.raises(NotFoundError, match="'late' has no keyphrases yet"):
        index.related("late")
    assert [period.start for period in found.timeline.periods] == [value.value for value in found.fields["day"]]
