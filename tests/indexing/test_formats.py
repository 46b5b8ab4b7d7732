"""What any release has stored opens in this one, and what a later one stores is refused."""

import pytest

from kephex_es import KephexError
from kephex_es.engine import path
from kephex_es.indexing.mapping import amend, shipped
from kephex_es.layout import FORMAT, Layout, fields_of
from support import formats
from support.indices import facet_values, fates, stored


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_format_can_be_queried_and_added_to(number, index, connection):
    formats.restore(formats.FOLDER / f"{number}.json", connection, index.name)
    assert index.status().model_documents == 4
    assert index.facets(phrases=["Coral Bleaching"]).total == 2
    assert index.related("reef")[0].id == "dive"
    assert index.related_to_text("Rye bread for lunch.")[0].id == "rye"
    assert [hit.id for hit in index.search("sourdough", where=["loaves>=10", "issued=spring"]).hits] == ["rye"]
    assert index.facets(where=["issued>=2021-01-01"], phrases=["node.js"]).total == 1

    new = {"id": "new", "title": "Marine heatwaves", "text": "Marine heatwaves cause coral bleaching."}
    assert fates(index.add([*formats.RECORDS, new])) == (1, 4, 0, 0)
    assert facet_values(stored(connection, index.name))["marine heatwave"] == {"marine heatwave"}
    assert index.delete("dive").deleted == 1
    assert index.status().model_documents == 4
    assert index.related_to_text("A marine heatwave.")[0].id in ("new", "reef")
    assert index.rebuild().indexed == 4
    assert fields_of(stored(connection, index.name)["code"]) == formats.RECORDS[2]


def test_a_newer_format_is_refused_by_name(index, connection):
    index.add(formats.RECORDS[0])
    layout = Layout.read(connection, index.name)
    with pytest.raises(KephexError):
        amend(connection, layout, {"format": FORMAT + 1}, {})
    for attempt in (index.facets, index.status, index.rebuild, index.enrich, index.drop, lambda: index.add([])):
        with pytest.raises(KephexError, match=f"stored in format {FORMAT + 1}.*Upgrade kephex-es"):
            attempt()
    assert len(stored(connection, index.name)) == 1


@pytest.mark.parametrize("name", ["documents", "state"])
def test_a_shipped_mapping_can_be_sent_as_it_is(name, index_name, connection):
    body = shipped(name)
    if name == "documents":  # the cut-down Elasticsearch has no rank_features
        body["mappings"]["properties"]["kephex"]["properties"]["weights"]["type"] = connection.dialect.weights_type
    connection.request("PUT", path(index_name), body)
    assert Layout.read(connection, index_name, any_index=True).mapping.keys() == body["mappings"].keys()
