"""Adding keyphrases in place to the user's own index."""

import json

import pytest

from kephex_es import KephexError, Settings
from kephex_es.engine import Action, bulk, path
from kephex_es.layout import Layout, unescape
from kephex_es.sources import ReadOptions
from kephex_es.web.overview import overview_of
from support.indices import ARTICLES, fates, indices, stored
from support.proxy import lose_reply

MAPPING = {
    "dynamic": "strict",
    "_meta": {"owner": "newsroom"},
    "properties": {
        "headline": {"type": "text"},
        "post": {"properties": {"body": {"type": "text"}}},
        "section": {"type": "keyword"},
        "extra": {"type": "object", "enabled": False},
    },
}


def theirs(article):
    return {"headline": article["title"], "post": {"body": article["text"]}, "section": article["section"]}


def fill(connection, name, articles, mapping=MAPPING, **settings):
    connection.request("PUT", path(name), {"mappings": mapping, "settings": settings})
    actions = [Action(each["id"], json.dumps(theirs(each)).encode(), options={"routing": "r"}) for each in articles]
    assert sum(receipt.done for receipt in bulk(connection, name, actions, {"refresh": True})) == len(articles)


def raw(connection, name, id):
    return connection.request("GET", path(name, "_source", id), loads=lambda raw: {"raw": raw})["raw"]


def test_enrich_adds_its_field_and_changes_nothing_else(index, other, connection):
    fill(connection, index.name, ARTICLES[:30], number_of_shards=3)
    numbers = b'{"extra":{"z":1.10,"big":123456789012345678901234567890,"tiny":1e-400,"a":{},"none":null}'
    connection.request("PUT", path(index.name, "_doc", "numbers"), numbers + b"}")

    assert fates(index.enrich()) == (31, 0, 0, 0)
    sources = stored(connection, index.name)
    assert all({**sources[each["id"]], "kephex": 0} == {**theirs(each), "kephex": 0} for each in ARTICLES[:30])
    assert raw(connection, index.name, "numbers").startswith(numbers + b',"kephex":')
    mapping = Layout.read(connection, index.name).mapping
    del mapping["properties"]["kephex"], mapping["_meta"]["kephex"]
    assert mapping == MAPPING

    other.add([*ARTICLES[:30], {"id": "numbers", "text": ""}])
    where, id = [f"section={ARTICLES[0]['section']}"], ARTICLES[0]["id"]
    assert index.facets(where=where).facets == other.facets(where=where).facets != []
    assert index.related(id)[0].id == other.related(id)[0].id
    assert index.show(id).text == ARTICLES[0]["text"]
    assert id in [hit.id for hit in index.search(ARTICLES[0]["title"]).hits]
    for attempt in (index.drop, lambda: index.add(ARTICLES[40]), lambda: index.delete(id)):
        with pytest.raises(KephexError, match="is your own"):
            attempt()


def test_a_second_run_takes_new_and_edited_documents_and_leaves_no_stale_weights(index, connection):
    fill(connection, index.name, ARTICLES[:10])
    index.enrich()
    id = ARTICLES[0]["id"]
    edit = {"doc": {"headline": "Sourdough", "post": {"body": "Rye bread needs patience."}}}
    connection.request("POST", path(index.name, "_update", id), edit, {"routing": "r"})
    connection.request("PUT", path(index.name, "_doc", "new"), theirs(ARTICLES[10]), {"refresh": True})
    assert index.status().without_keyphrases == 1

    assert fates(index.enrich()) == (2, 9, 0, 0)
    weights = stored(connection, index.name)[id]["kephex"]["weights"]
    assert "rye bread" in weights
    assert {word for key in weights for word in unescape(key).split()} <= {
        "sourdough",
        "rye",
        "bread",
        "need",
        "patience",
    }
    assert fates(index.rebuild()) == (11, 0, 0, 0)
    assert index.status().model_documents == 11
    assert fates(index.enrich(settings=Settings(method="tfidf"))) == (11, 0, 0, 0)
    assert fates(index.enrich(reading=ReadOptions(text_fields=("section",)))) == (11, 0, 0, 0)
    assert fates(index.enrich()) == (0, 11, 0, 0)
    assert index.show("new").text == ARTICLES[10]["section"]


def test_documents_are_shown_as_they_are_now_and_not_as_they_were_enriched(index, connection):
    fill(connection, index.name, [ARTICLES[0], ARTICLES[0] | {"id": "twin", "text": ARTICLES[0]["text"][:300]}])
    index.enrich()
    edit = {"doc": {"headline": "Sourdough"}}
    connection.request("POST", path(index.name, "_update", "twin"), edit, {"routing": "r"})
    new = {"headline": "Rye", "post": {"body": "Sourdough needs patience."}}
    connection.request("PUT", path(index.name, "_doc", "new"), new, {"refresh": True})
    hits = {hit.id: hit for hit in index.search("sourdough").hits}
    assert {id: hit.title for id, hit in hits.items()} == {"twin": "Sourdough", "new": "Rye"}
    assert "".join(segment.text for segment in hits["new"].snippet) == index.show("new").text == new["post"]["body"]
    id = ARTICLES[0]["id"]
    for relatives in (index.related(id), index.related_each([id, "twin"])[id]):
        assert [relative.title for relative in relatives] == ["Sourdough"]


@pytest.mark.parametrize("field", ["parts.text", "parts.notes.text"])
def test_text_in_nested_objects_is_searched(index, connection, field):
    text = {"text": {"type": "text"}}
    parts = {"type": "nested", "properties": text | {"notes": {"type": "nested", "properties": text}}}
    connection.request("PUT", path(index.name), {"mappings": {"properties": {"parts": parts}}})
    prose = {"text": "The zebra quickly grazes on savanna grass."}
    connection.request("PUT", path(index.name, "_doc", "z"), {"title": "Plains", "parts": [prose | {"notes": [prose]}]})
    index.enrich(reading=ReadOptions(text_fields=(field,)))
    assert [index.search(words).total for words in ("quickly grazes", "plains zebra", "giraffe")] == [1, 1, 0]


def one_document(connection, name, document, **properties):
    connection.request("PUT", path(name), {"mappings": {"dynamic": False, "properties": properties}})
    connection.request("PUT", path(name, "_doc", "one"), document)


def test_the_words_of_a_search_may_lie_in_fields_with_different_analyzers(index, connection):
    title, body = {"type": "keyword", "fields": {"words": {"type": "text"}}}, {"type": "text", "analyzer": "stop"}
    document = {"title": "Reef report", "body": "They dived and were worried."}
    one_document(connection, index.name, document, title=title, body=body)
    index.enrich()
    asked = ("report worried", "the report - and worried", "report worried giraffe")
    assert [index.search(words).total for words in asked] == [1, 1, 0]


@pytest.mark.parametrize("mapped", [{}, {"body": {"type": "keyword"}}, {"body": {"type": "text", "index": False}}])
def test_text_that_cannot_be_searched_is_named(kephex, index, connection, mapped):
    one_document(connection, index.name, {"body": "Tidal power is steady."}, **mapped)
    assert "'body' is not mapped as text" in kephex("enrich", "--index", index.name, "--url", connection.url).err
    assert index.search("tidal power").total == 1


def test_a_title_that_is_a_keyword_is_found_whole(index, connection):
    one_document(connection, index.name, {"title": "The Who", "body": "A band."}, title={"type": "keyword"})
    index.enrich()
    assert index.search("The Who").total == 1


def test_naming_one_field_keeps_the_stored_choice_of_the_other(index, connection):
    one_document(connection, index.name, {"title": "A", "headline": "B", "summary": "C", "story": "D", "more": "E"})
    for named, shown in (
        ({"text_fields": ("story",)}, ("A", "D")),
        ({"title_field": "headline"}, ("B", "D")),
        ({"text_fields": ("more",)}, ("B", "E")),
    ):
        index.enrich(reading=ReadOptions(**named))
        assert (index.show("one").title, index.show("one").text) == shown


def test_aliases_can_be_filtered_on_and_so_can_fields_that_cannot_be_counted(index, connection):
    mapped = {"issued": {"type": "date"}, "pub": {"type": "alias", "path": "issued"}}
    document = {"text": "Tidal power.", "issued": "2021-04-05", "url": "a"}
    one_document(connection, index.name, document, url={"type": "keyword", "doc_values": False}, **mapped)
    index.enrich()
    assert [index.search(where=where).total for where in ("pub>=2021", "pub>2021", "url=a")] == [1, 0, 1]
    assert [field.name for field in overview_of(index).fields] == ["issued", "pub"]
    with pytest.raises(KephexError, match="without doc values"):
        index.facets(fields=["url"])


@pytest.mark.parametrize("kind", ["float", "half_float", "double"])
def test_a_number_is_counted_as_it_was_written(index, connection, kind):
    connection.request("PUT", path(index.name), {"mappings": {"properties": {"price": {"type": kind}}}})
    prices = ["9.99", "0.001", "-1200", "0"]
    for price in prices:
        connection.request("PUT", path(index.name, "_doc", price), {"text": "Heat pumps.", "price": float(price)})
    index.enrich()
    assert {each.value for each in index.facets(fields=["price"]).fields["price"]} == set(prices)
    assert [hit.id for hit in index.search(where="price=9.99").hits] == ["9.99"]


def test_a_value_that_the_mapping_ignores_is_not_sought_in_vain(index, connection):
    document = {"text": "Tidal power.", "url": "a" * 11}
    one_document(connection, index.name, document, url={"type": "keyword", "ignore_above": 10})
    index.enrich()
    assert index.search(where="url=" + "a" * 10).total == 0
    with pytest.raises(KephexError, match="no value over 10 characters"):
        index.search(where="url!=" + "a" * 11)


def test_versions_are_not_compared_as_the_numbers_that_the_user_mapped(index, connection):
    mapped = {"type": "float", "fields": {"raw": {"type": "keyword"}}}
    one_document(connection, index.name, {"text": "Tidal power.", "version": "3.10"}, version=mapped)
    index.enrich()
    with pytest.raises(KephexError, match=r"holds '3\.10'"):
        index.search(where="version>3.9")


def test_an_index_whose_meta_the_user_replaced_is_enriched_again(index, connection):
    fill(connection, index.name, ARTICLES[:5])
    index.enrich()
    before = index.facets()
    connection.request("PUT", path(index.name, "_mapping"), {"_meta": {"owner": "archive"}})
    assert fates(index.enrich()) == (5, 0, 0, 0)
    assert index.facets() == before
    assert Layout.read(connection, index.name).mapping["_meta"]["owner"] == "archive"


def test_an_index_of_ours_that_lost_its_meta_is_not_taken_for_the_users(index, connection):
    index.add(ARTICLES[:2])
    connection.request("PUT", path(index.name, "_mapping"), {"_meta": {"owner": "archive"}})
    with pytest.raises(KephexError, match="was made by kephex-es, and has lost the _meta"):
        index.enrich()
    with pytest.raises(KephexError, match="no settings in its mapping's _meta"):
        index.rebuild()


def copy(connection, source, name):
    for id, document in stored(connection, source).items():
        connection.request("PUT", path(name, "_doc", id), document, {"refresh": True})


def test_a_copy_with_a_guessed_mapping_is_told_how_to_be_enriched(index, other, connection):
    fill(connection, other.name, ARTICLES[:1])
    other.enrich()
    copy(connection, other.name, index.name)
    with pytest.raises(KephexError, match=r"copied without their mapping.*excludes"):
        index.enrich()


def test_a_copy_of_an_index_of_ours_keeps_the_fields_that_were_moved(index, other, connection):
    other.add({"id": "a", "text": "Tidal power.", "_source": "almanac"})
    connection.request("PUT", path(index.name), {"mappings": {"dynamic": False}})
    copy(connection, other.name, index.name)
    assert fates(index.enrich()) == (1, 0, 0, 0)
    assert index.show("a").fields["_source"] == "almanac"


def test_a_concurrent_edit_is_kept_and_a_lost_reply_is_no_failure(index, proxied, proxy, connection):
    fill(connection, index.name, ARTICLES[:5])
    edited, deleted = ARTICLES[0]["id"], ARTICLES[1]["id"]

    def meddle(request, forward):
        if b'"phrases"' not in request.body:
            return forward(request)
        proxy.clear()
        connection.request("PUT", path(index.name, "_doc", edited), {"headline": "Edited"}, {"routing": "r"})
        connection.request("DELETE", path(index.name, "_doc", deleted), params={"routing": "r"})
        return lose_reply(request, forward)

    proxy.inject(meddle, times=None)
    assert fates(proxied.enrich()) == (3, 0, 0, 2)
    sources = stored(connection, index.name)
    assert sources[edited] == {"headline": "Edited"}
    assert deleted not in sources
    assert fates(index.enrich()) == (1, 3, 0, 0)


@pytest.mark.parametrize(
    ("mapping", "settings", "message"),
    [
        ({"_source": {"enabled": False}}, {}, "does not keep all"),
        ({"_source": {"excludes": ["section"]}}, {}, "does not keep all"),
        ({"_source": {"includes": ["post"]}}, {}, "does not keep all"),
        ({"properties": {"kephex": {"type": "keyword"}}}, {}, "of its own called 'kephex'"),
        ({}, {"final_pipeline": "stamp"}, "final pipeline"),
        ({}, {}, "no documents"),
    ],
)
def test_an_index_that_cannot_be_written_back_is_refused(index, connection, mapping, settings, message):
    connection.request("PUT", path(index.name), {"mappings": mapping, "settings": settings})
    with pytest.raises(KephexError, match=message):
        index.enrich()
    assert indices(connection, index.name) == {index.name}


def test_a_document_that_cannot_be_written_back_is_left_alone(index, connection):
    fill(connection, index.name, ARTICLES[:2], {"dynamic": False})
    odd = {"taken": b'{"kephex":"mine"}', "half": rb'{"note":"\ud83d"}'}
    for id, source in odd.items():
        connection.request("PUT", path(index.name, "_doc", id), source)
    assert fates(index.enrich()) == (2, 0, 0, 2)
    assert {id: raw(connection, index.name, id) for id in odd} == odd


def test_a_misspelt_field_is_refused_with_the_fields_there_are(kephex, index_name, connection):
    fill(connection, index_name, ARTICLES[:2])
    outcome = kephex("enrich", "--index", index_name, "--url", connection.url, "--text-field", "psot")
    assert outcome.status == 1
    assert "'post.body'" in outcome.err
    assert index_name in outcome.err
    assert not Layout.read(connection, index_name, any_index=True).is_known
