import json

import orjson
import pytest

from kephex_es.errors import SourceError

RECORDS = [{"id": "a", "title": "Café", "text": "Heat pumps"}, {"id": "b", "title": "", "text": "Wind\nfarms"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "A.JSON", "no-suffix"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.strip(),
        "\ufeff" + LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\r"),
        LINES.replace("\n", "\n \n\ufeff"),
        LINES.replace("\n", ""),
        LINES.replace("\n", ",\n"),
        LINES.encode("utf-16"),
        json.dumps(RECORDS),
        json.dumps(
            {key: {str(row): record[key] for row, record in enumerate(RECORDS)} for key in RECORDS[0]}, indent=1
        ),
        json.dumps(RECORDS, indent=2),
        json.dumps(RECORDS)[:-1] + ",]",
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "\n".join(json.dumps([record]) for record in RECORDS),
        json.dumps({"count": 2, "description": "An export", "items": RECORDS}, indent=1),
        json.dumps({"response": {"found": RECORDS}}, indent=1),
        json.dumps({"status": 200, "message": "success", "data": {"items": RECORDS}}, indent=1),
        json.dumps({"message": {"total": 2, "items": RECORDS}}, indent=1),
        json.dumps({"description": "My feedback", "reviews": RECORDS}, indent=1),
        json.dumps({"content": RECORDS, "totalPages": 1}, indent=1),
        json.dumps({"train": {"items": RECORDS[:1]}, "test": {"items": RECORDS[1:]}}, indent=1),
        json.dumps({r["id"]: {"title": r["title"], "text": r["text"]} for r in RECORDS}, indent=1),
    ],
    ids=lambda content: "",
)
def test_every_layout_gives_the_same_records(load, name, content):
    result = load(name, content)
    assert (result.fields, result.rejects) == (RECORDS, [])


@pytest.mark.parametrize(
    "content",
    [LINES, json.dumps(RECORDS, indent=1), json.dumps({"message": "ok", "items": RECORDS})],
    ids=["lines", "array", "wrapper"],
)
def test_comments_and_code_fences_are_no_records(load, content):
    result = load("a.json", f"```json\n// exported today\n{content}\n```\n")
    assert (result.fields, result.rejects) == (RECORDS, [])


def test_a_wrapper_does_not_hide_the_fields_of_its_records(load):
    with pytest.raises(SourceError, match="fields are 'prose'"):
        load("a.json", '{"items": [{"prose": "Pumps"}]}')


@pytest.mark.parametrize(
    "record",
    [
        {"text": "Article", "items": [{"text": "Comment"}]},
        {"id": 1, "description": "Article", "replies": RECORDS},
        {"title": "A bug", "description": "Article", "replies": RECORDS},
        {"content": [{"text": "Article"}]},
        {"key": "BUG-1", "description": "Article", "summary": "The pump fails at night", "replies": RECORDS},
    ],
)
def test_an_article_with_comments_is_not_a_wrapper_but_its_list_is_mentioned(load, record):
    result = load("a.json", json.dumps(record, indent=1))
    assert result.only.text == "Article"
    assert f"each item under {list(record)[-1]!r}" in result.said


def test_a_description_is_not_replaced_by_the_sections_beside_it(load):
    record = {"description": "A quiet pump for homes.", "details": {"warranty": {"text": "a"}, "post": {"text": "b"}}}
    assert load("a.json", json.dumps(record)).only.text == record["description"]


def test_a_section_of_another_layout_is_named_and_not_read(load):
    reply = {"response": {"docs": RECORDS}, "highlighting": {"a": {"text": ["<em>Heat</em>"]}, "b": {"text": ["Wind"]}}}
    result = load("a.json", json.dumps(reply))
    assert result.fields == RECORDS
    assert "Left 'highlighting' unread" in result.said


def test_the_main_section_need_not_come_first(load):
    result = load("a.json", json.dumps({"meta": {"warnings": [{"message": "Old"}]}, "data": {"items": RECORDS}}))
    assert result.fields == RECORDS
    assert "Left 'meta' unread" in result.said
    assert "'meta.warnings'" not in result.said


WARNINGS = {"warnings": [{"code": 1, "message": "The rate limit is near"}]}


@pytest.mark.parametrize(
    ("reply", "unread"),
    [
        ({"feed": {"entries": RECORDS}, "results": WARNINGS}, "results"),
        ({"results": WARNINGS, "feed": {"reviews": RECORDS}}, "results"),
        (WARNINGS | {"feed": {"entries": RECORDS}}, "warnings"),
        (WARNINGS | {"entries": RECORDS}, "warnings"),
    ],
)
def test_warnings_beside_the_records_are_named_and_not_read(load, reply, unread):
    result = load("a.json", json.dumps(reply))
    assert result.fields == RECORDS
    assert f"Left {unread!r} unread" in result.said


@pytest.mark.parametrize("name", ["notices", "warnings"])
def test_a_feed_of_warnings_is_read_and_not_its_meta_section(load, name):
    reply = {"meta": {"messages": WARNINGS["warnings"]}, "data": {name: RECORDS}}
    assert load("a.json", json.dumps(reply)).fields == RECORDS


@pytest.mark.parametrize("reply", [WARNINGS, {"results": WARNINGS}])
def test_warnings_alone_are_the_records(load, reply):
    assert load("a.json", json.dumps(reply)).fields == WARNINGS["warnings"]


@pytest.mark.parametrize(
    "sections",
    [
        {"train": {"rows": [{"text": "a"}, {"text": "b"}], "n": 2}, "test": {"rows": [{"text": "c"}, {"text": "d"}]}},
        {"2023": {"1": {"text": "a"}, "2": {"text": "b"}}, "2024": {"3": {"text": "c"}, "4": {"text": "d"}}},
    ],
)
def test_sections_with_like_records_are_all_read(load, sections):
    assert load("a.json", json.dumps(sections)).texts == list("abcd")


def test_records_in_a_section_beside_a_description_are_mentioned(load):
    result = load("a.json", json.dumps({"description": "Reviews of our heat pumps", "splits": {"train": RECORDS}}))
    assert result.only.text == "Reviews of our heat pumps"
    assert "each item under 'splits'" in result.said


def test_a_search_response_gives_its_hits(load):
    hit = {"_id": "7", "_source": {"title": "Tides", "body": "Tidal power"}}
    document = load("a.json", json.dumps({"took": 1, "hits": {"total": 1, "hits": [hit]}})).only
    assert (document.id, document.title, document.text) == ("7", "Tides", "Tidal power")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("bad", ['{"text": "cut', "{'text': 'x'}", "[1, 2]", "7", '{"text": "a"} junk"', "oops"])
def test_a_broken_line_is_reported_and_its_neighbours_load(load, name, position, bad):
    lines = LINES.splitlines()
    lines.insert(position, bad)
    result = load(name, "\n".join(lines))
    assert [key for key in result.ids if len(key) == 1] == ["a", "b"]
    assert [(reject.origin, reject.record) for reject in result.rejects] == [(f"{name}:{position + 1}", bad)]


@pytest.mark.parametrize(
    "bad", ['{"text": "a" "b": {"c": "}"}}', '{\n"text": "no end\n}', '{"text": "cut', "nonsense", "[7]"]
)
def test_a_broken_item_of_an_array_is_reported_and_its_neighbours_load(load, bad):
    result = load("a.json", f'[\n{{"text": "one"}},\n{bad},\n{{"text": "two"}}\n]')
    assert result.texts == ["one", "two"]
    assert [reject.origin for reject in result.rejects] == ["a.json:3 (item 2)"]


def test_an_array_that_was_cut_short_says_so(load):
    result = load("a.json", '[{"text": "one"},')
    assert result.texts == ["one"]
    assert "cut short" in result.rejects[0].reason


def test_an_array_is_read_across_many_buffers(load):
    records = [{"id": str(number), "text": 'é\\"' * (number * 997 % 9_000)} for number in range(300)]
    records[100]["text"] = "long " * 700_000
    result = load("a.json", json.dumps(records, indent=1))
    assert result.fields == records
    assert result.documents[-1].origin == f"a.json:{2 + 4 * 299} (item 300)"


@pytest.mark.parametrize("layout", ["%s\n", "[%s]"])
@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("NaN", None),
        ("[-Infinity, 1e999]", [None, None]),
        (r'"a\ud83d b"', "a\ufffd b"),
        ('"raw\ttab"', "raw\ttab"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        ('{"n": [18446744073709551615]}', {"n": ["18446744073709551615"]}),
        ("9223372036854775807", 9223372036854775807),
        ("1e300", 1e300),
    ],
)
def test_values_outside_strict_json_are_repaired(load, layout, written, value):
    fields = load("a.jsonl", layout % f'{{"text": "x", "value": {written}}}').only.fields
    assert orjson.loads(orjson.dumps(fields))["value"] == value


def test_another_encoding_is_never_guessed(load):
    result = load("a.jsonl", LINES.encode("cp1252"))
    assert result.rejects[0].origin == "a.jsonl:1"
    assert "--encoding" in result.rejects[0].reason
    assert load("a.jsonl", LINES.encode("cp1252"), encoding="cp1252").fields == RECORDS
    with pytest.raises(SourceError, match=r"a\.jsonl.*--encoding"):
        load("a.jsonl", LINES.encode("utf-16-le"))


@pytest.mark.parametrize("content", ["", "\n\n", "[]"])
def test_an_empty_file_has_no_records(load, content):
    assert load("a.json", content).records == []


@pytest.mark.parametrize("beside", [WARNINGS, {"errors": WARNINGS["warnings"]}, {"meta": WARNINGS}])
def test_warnings_do_not_take_the_place_of_a_single_record(load, beside):
    assert load("a.json", json.dumps({"data": {"id": "1", "text": "Pumps"}} | beside)).only.text == "Pumps"
    with pytest.raises(SourceError, match="--text-field"):
        load("a.json", json.dumps({"data": {"shop": {"reviews": {"nodes": RECORDS}}}} | beside))


def test_sections_that_describe_themselves_are_no_records(load):
    reply = {"meta": {"description": "An export"}, "data": {"description": "All reviews", "items": RECORDS}}
    assert load("a.json", json.dumps(reply)).fields == RECORDS
