"""The user's fields are kept, searchable and filterable, whatever they hold."""

from functools import reduce

import pytest

from kephex_es import Index, UsageError
from kephex_es.layout import fields_of
from support.indices import ARTICLES, fates, found, matching, stored

AWKWARD = [
    {"id": "dated", "text": "Solar panels.", "issued": "2021-04-05", "pages": "12", "zip": "007", "open": True},
    {"id": "worded", "text": "Solar farms.", "issued": "spring", "pages": 3.5, "zip": 7, "tags": ["a", ["b"], None]},
    {"id": "nested", "text": "Solar roofs.", "issued": {"y": 2021}, "issued.y": "x", "people": [{"name": "Ann"}]},
    {"id": "reserved", "text": "Tides.", "_id": "x", "_source": {"a": 1}, "_routing": 1, "_own": 2, "_index.a": 3},
    {"id": "blank", "text": "Waves.", "": 1, " ": 2, ".": 3, "a..b": 4, "c.": 5, ".d": 6, "e": {"": {".": 7}}},
    {"id": "ours", "text": "Reefs.", "kephex": "mine", "kephex.phrases": ["forged"], "a*": "b", "%2E": "c"},
    {"id": "titled", "title": "Kelp", "text": "Kelp forests.", "long": "é" * 40_000, "empty": {}, "none": []},
    {"id": "object", "title": {"en": "Urchin barrens"}, "text": {"rendered": "Otters eat them."}, "text.note": "n"},
    {"id": "deep", "article": {"body": "Seagrass meadows store carbon."}, "at": "2021-04-05 23:30:00-02:00"},
    {"id": "huge", "text": "x" * 40_000 + " " + "ab-" * 20_000 + "c", "big": 2**62, "at": "2021-13-45"},
    {"id": "code", "text": "Node.js and .NET and C++ and C# run the site. Node.js is fast. We love Node.js."},
    {"id": "dotted", "text": "Dunes.", "d." * 60 + "e": 1, "k" * 5000: 2, "a\nb": "c", 'q"\\': "r", "\x00": 1},
    {"id": "tall", "text": "Cliffs.", "n": reduce(lambda inner, _: {"n": inner}, range(95), 1e308)},
    {"id": "vector", "text": "Marsh.", "embedding": [0.5] * 384, "at": "0001-01-01", "to": "9999-12-31T23:59:59.9999Z"},
    {"id": "007", "text": ""},
    {"id": "a/b c?", "text": None},
    {"id": 0, "text": "Thanks"},
]


@pytest.fixture(scope="module")
def awkward(engine_url, new_index_name):
    with Index(new_index_name(), engine_url) as index:
        assert fates(index.add(AWKWARD)) == (len(AWKWARD), 0, 0, 0)
        yield index


def test_every_value_is_kept_through_a_rebuild_and_an_export(awkward, index, connection):
    awkward.rebuild()
    assert awkward.add(AWKWARD).unchanged == len(AWKWARD)
    assert index.add(stored(connection, awkward.name).values()).indexed == len(AWKWARD)
    for name in (awkward.name, index.name):
        kept = {id: fields_of(source) for id, source in stored(connection, name).items()}
        assert kept == {str(each["id"]): each for each in AWKWARD}
    assert matching(connection, awkward.name, {"term": {"kephex.phrases": "forged"}}) == set()


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("issued>=2021-01-01", {"dated"}),
        ("issued=spring", {"worded"}),
        ("issued.y=2021", {"nested"}),
        ("issued.y=x", {"nested"}),
        ("pages>=4", {"dated"}),
        ("pages<=4", {"worded"}),
        ("zip=007", {"dated"}),
        ("open=true", {"dated"}),
        ("tags=b", {"worded"}),
        ("people.name=Ann", {"nested"}),
        ("_id=x", {"reserved"}),
        ("a*=b", {"ours"}),
        ("%2E=c", {"ours"}),
        ("at=2021-04-06", {"deep"}),
        (f"big={2**62}", {"huge"}),
        (f"big={2**62 + 1}", set()),
    ],
)
def test_values_of_any_type_can_be_filtered_on(awkward, condition, ids):
    assert found(awkward, where=[condition]) == ids


@pytest.mark.parametrize(
    ("word", "id"), [("kelp", "titled"), ("urchin", "object"), ("otters", "object"), ("seagrass", "deep")]
)
def test_text_is_searchable_wherever_it_lies(awkward, word, id):
    assert found(awkward, word) == {id}
    document = awkward.show(id)
    assert word in f"{document.title} {document.text}".lower()


def test_ordinary_text_is_stored_once_and_found_by_a_plain_request(awkward, connection):
    assert matching(connection, awkward.name, {"match": {"text": "forests"}}) == {"titled"}
    assert str(stored(connection, awkward.name)["titled"]).count("Kelp forests.") == 1


def test_five_thousand_keys_are_all_kept_and_filterable(index, connection):
    wide = [
        {"id": str(row), "text": ARTICLES[row]["title"], "section": "all"} | {f"k{row}_{n}": n for n in range(500)}
        for row in range(10)
    ]
    assert fates(index.add(wide)) == (10, 0, 0, 0)
    assert fates(index.add({"id": "late", "text": "Late news.", "fresh": "key"})) == (1, 0, 0, 0)
    assert fields_of(stored(connection, index.name)["9"]) == wide[9]
    assert found(index, where=["k0_1=1"]) == {"0"}
    assert found(index, where=["k9_499=499"]) == {"9"}
    assert found(index, where=["fresh=key"]) == {"late"}
    assert "section" in [field.name for field in index.fields()]


@pytest.mark.parametrize("name", ["version", "appVersion", "Section No", "chapters"])
def test_numberings_are_told_apart_as_written_and_amounts_by_their_value(index, name):
    rows = {"one": "3.1", "ten": "3.10", "whole": "3"}
    index.add([{"id": id, "text": "Notes.", name: value, "conversion": value} for id, value in rows.items()])
    for id, value in rows.items():
        assert found(index, where={name: value}) == {id}
    counted = index.facets(fields=[name]).fields[name]
    assert {each.value: each.count for each in counted} == dict.fromkeys(rows.values(), 1)
    assert found(index, where="conversion=3.1") == found(index, where="conversion>3") == {"one", "ten"}
    with pytest.raises(UsageError, match=r"holds '3\.10'"):
        found(index, where=f"{name}>3")


def test_numberings_that_are_plain_numbers_can_be_compared(index):
    rows = {"a": ("2", "0.50"), "b": ("2.5", "1.50"), "c": ("3", "2"), "d": ("3.00", "7.25"), "e": ("beta", "0")}
    index.add([{"id": id, "text": "Notes.", "version": row[0], "cross_section": row[1]} for id, row in rows.items()])
    assert found(index, where="version>2") == found(index, where="cross_section>1") == {"b", "c", "d"}
    assert found(index, where="version=3") == found(index, where="version=3.0") == {"c", "d"}


def test_an_id_may_be_given_as_a_number(index):
    index.add([{"id": 1, "text": "Heat pumps."}, {"id": 2, "text": "Heat pumps work."}])
    assert index.delete(1).missing == []
    assert found(index) == {"2"}
