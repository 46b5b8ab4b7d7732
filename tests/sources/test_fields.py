"""Which fields are read, which ids are given, and what Python objects become."""

import collections
import datetime
import decimal
import itertools
import uuid

import numpy as np
import pytest

from kephex_es.documents import Document
from kephex_es.dotted import text_of
from kephex_es.errors import SourceError
from kephex_es.sources import read


@pytest.mark.parametrize(
    ("record", "path"),
    [
        *(({name: "Pumps"}, name) for name in ("body", "Content", "ABSTRACT", "description", "Full Text")),
        ({"summary": "Short", "text": "Pumps"}, "text"),
        ({"text": None, "abstract": "Pumps"}, "abstract"),
        ({"content": {"rendered": "Pumps", "protected": False}}, "content.rendered"),
        ({"body_text": [{"section": "Intro", "text": "Pumps"}]}, "body_text.text"),
    ],
)
def test_usual_names_are_found_and_the_choice_is_said(reading, record, path):
    result = reading([record])
    assert (result.only.text, result.only.text_fields, result.only.fields) == ("Pumps", (path,), record)
    assert f"text from {path!r}" in result.said


def test_named_fields_are_joined_as_paragraphs(reading):
    record = {"meta": {"key": 5, "name": "Heat"}, "a.b": ["One", None, "Two"], "parts": [{"p": "Three"}], "text": "no"}
    document = reading([record], id_field="meta.key", title_field="meta.name", text_fields=("a.b", "parts.p")).only
    assert (document.id, document.title, document.text) == ("5", "Heat", "One\n\nTwo\n\nThree")


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({}, "--text-field"),
        ({"text_fields": ("porse",)}, "--text-field"),
        ({"text_fields": ("prose",), "id_field": "key"}, "--id-field"),
        ({"text_fields": ("prose",), "title_field": "head"}, "--title-field"),
    ],
)
def test_a_missing_field_lists_those_seen(reading, options, fix):
    with pytest.raises(SourceError, match=f"'title', 'prose', 'author.description'.*{fix}"):
        reading([{"title": "Heat", "prose": "Pumps", "author": {"description": "A plumber"}}], **options)


def test_records_with_little_or_no_text_are_still_documents(reading):
    result = reading([{"id": 1}, {"id": 2, "text": None}, {"id": 3, "text": ""}, {"id": 4, "text": 2021}])
    assert (result.texts, result.rejects) == (["", "", "", "2021"], [])


def test_ids_are_kept_exactly(reading):
    keys = [0, "007", "a/b c?", " x ", 10**30, 1.5, {"$oid": "5f"}, "a1", "a1"]
    expected = ["0", "007", "a/b c?", " x ", str(10**30), "1.5", "5f", "a1", "a1"]
    assert reading({"id": key, "text": "x"} for key in keys).ids == expected


def test_unusable_ids_are_reported(reading):
    result = reading(({"key": key, "text": "x"} for key in ["ok", "é" * 300, [1, 2], None, ""]), id_field="key")
    assert (result.ids, len(result.rejects)) == (["ok"], 4)


def test_made_up_ids_never_change_between_releases(reading):
    assert reading([{"body": "x"}] * 2).ids == ["95d1504ea9e70f474b35", "95d1504ea9e70f474b35-2"]


def test_a_text_is_never_taken_for_a_path(reading, save):
    assert reading([save("a.txt", "Secret"), "-", None], strings="texts").texts == ["a.txt", "-", ""]


def test_python_values_become_json(reading):
    cases = [
        (datetime.date(2021, 4, 5), "2021-04-05"),
        (decimal.Decimal("1.50"), 1.5),
        (decimal.Decimal("0.12345678901234567890123"), "0.12345678901234567890123"),
        (float("nan"), None),
        (b"caf\xc3\xa9", "café"),
        (b"\xff\x00", "/wA="),
        ("\ud83d\ude00 \ud83d", "😀 \ufffd"),
        ({1: {"b", "a"}}, {"1": ["a", "b"]}),
        (np.array([1, 2]), [1, 2]),
        (np.datetime64("2021-04-05T00:00:00", "ns"), "2021-04-05T00:00:00.000000000"),
        (uuid.UUID(int=0), "00000000-0000-0000-0000-000000000000"),
    ]
    result = reading({"text": "x", "value": value} for value, _ in cases)
    assert [fields["value"] for fields in result.fields] == [expected for _, expected in cases]


def test_odd_items_are_read_or_reported(reading):
    loop = {"text": "x"}
    loop["self"] = loop
    result = reading([collections.namedtuple("Row", "id text")(1, "Pumps"), 7, loop])
    assert (result.texts, [reject.origin for reject in result.rejects]) == (["Pumps"], ["item 2", "item 3"])


def test_a_document_can_be_rebuilt_from_its_fields(reading):
    given = Document("a", "Heat", "Pumps", {"text": "other"})
    document = reading([given]).only
    assert (text_of(document.fields, document.title_field), text_of(document.fields, *document.text_fields)) == (
        "Heat",
        "Pumps",
    )
    assert document.fields["text"] == "other"
    assert given.fields == {"text": "other"}


def test_an_iterable_is_read_as_far_as_needed():
    numbers = itertools.count()
    assert next(read({"id": number, "text": "x"} for number in numbers)).id == "0"
    assert next(numbers) == 1
