"""What holds for any input."""

import csv
import io
import json
import pickle
import sys

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kephex_es.dotted import text_of
from kephex_es.errors import SourceError
from kephex_es.sources import ReadOptions, formats, parts, read

seeded = settings(
    max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

texts = st.text(st.sampled_from(list('ab ,;|\t\n"\\{}[]é😀\u2028\x85')), max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
records = st.lists(st.fixed_dictionaries({"text": texts}, optional={"title": texts, "extra": values}), max_size=6)
twins = st.lists(st.fixed_dictionaries({"id": st.sampled_from([None, "a"]), "text": st.sampled_from("xy")}), min_size=1)


@seeded
@given(records, st.sampled_from(["lines", None, 2]), st.booleans())
def test_json_comes_back_unchanged(load, records, layout, escaped):
    lines = "\n".join(json.dumps(record, ensure_ascii=escaped) for record in records)
    result = load("a.json", lines if layout == "lines" else json.dumps(records, indent=layout, ensure_ascii=escaped))
    assert (result.fields, result.rejects) == (records, [])


@seeded
@given(st.lists(st.tuples(texts, texts)), st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_csv_comes_back_unchanged(load, cells, separator, quoting):
    rows, file = [(str(number), *pair) for number, pair in enumerate(cells)], io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("id", "text", "note"), *rows])
    result = load("a.csv", file.getvalue())
    assert ([tuple(fields.values()) for fields in result.fields], result.rejects) == (rows, [])


table_rows = st.tuples(
    st.sampled_from(["Good", "comment", "Heat pumps are quiet.", "Solar panels need the sun."]),
    st.sampled_from(["news", "review", "article", ""]),
    st.sampled_from(["ID", "US", ""]),
    st.sampled_from(["5", "2024-01-01", "n/a"]),
)


@settings(seeded, max_examples=300)
@given(
    st.sampled_from(["", "Report\n", "Content,,,\n", ",Content,,People\n", "Exported by,Ann,on,2024-01-01\n"]),
    st.sampled_from([("text", ()), ("prose", ()), ("prose", ("prose",))]),
    st.lists(table_rows, min_size=1, max_size=6),
)
def test_no_row_of_a_table_vanishes(load, note, naming, rows):
    label, text_fields = naming
    content = f"{note}{label},kind,country,score\n" + "\n".join(map(",".join, rows))
    try:
        result = load("a.csv", content, text_fields=text_fields)
    except SourceError as error:
        assert naming == ("prose", ())
        assert "'prose', 'kind', 'country', 'score'" in str(error)
    else:
        found = [tuple(fields.values()) for fields in result.fields]
        if naming != ("prose", ()):
            assert (found, result.texts) == (rows, [row[0] for row in rows])
        else:  # "comment" over prose, in a row with no figure and no cell that recurs, is just what a header is
            header, *below = rows[-len(found) - 1 :]
            assert (header[0], header[3], found) == ("comment", "n/a", below)
            assert not any(
                cell and cell == row[at] for row in below if row != header for at, cell in enumerate(header) if at
            )
            assert "skipped the rows above it" in result.said


@seeded
@given(records, records, st.randoms(use_true_random=False))
def test_made_up_ids_are_distinct_and_survive_insertion_and_reordering(reading, old, new, random):
    before = reading(old + old)
    edited = [dict(reversed(record.items())) for record in old + new + old]
    random.shuffle(edited)
    after = reading(edited)
    assert len(set(after.ids)) == len(edited)
    kept = dict(zip(after.ids, after.fields, strict=True))
    assert [kept[key] for key in before.ids] == before.fields


anything = st.recursive(
    st.one_of(st.integers(), st.floats(), st.decimals(), st.binary(), st.datetimes(), st.timedeltas(), st.fractions())
    | st.text(st.characters(codec=None, min_codepoint=0xD7F0, max_codepoint=0xE000)),
    lambda inner: (
        st.tuples(inner) | st.dictionaries(st.none() | st.integers() | st.sampled_from(["text", "\ud800"]), inner)
    ),
    max_leaves=6,
)


@seeded
@given(anything, anything, anything)
def test_any_python_record_can_be_stored_and_its_text_rebuilt(reading, title, text, extra):
    document = reading([{"title": title, "text": text, "extra": extra}], text_fields=("text",)).only
    stored = orjson.loads(orjson.dumps(document.fields))
    assert stored == document.fields
    assert (text_of(stored, "title"), text_of(stored, "text")) == (document.title, document.text)


fragments = st.sampled_from(
    [
        b"id,text\n",
        b'{"text": "a"}',
        b"<p>",
        b"<h1>",
        b"<main>",
        b"</",
        b"---\n",
        b"a: ",
        b"\xff",
        b"\xff\xfe",
        b"\x1f\x8b",
    ]
    + [bytes([byte]) for byte in b'"\\,\t\n\r{}[]:a1 \0']
)


@pytest.mark.parametrize("suffix", ["", *formats.NAMES, "zip", "tar"])
@seeded
@given(content=st.lists(fragments, max_size=25).map(b"".join))
def test_no_content_causes_a_crash(load, suffix, content):
    try:
        result = load(f"a.{suffix}", content)
    except SourceError as error:
        assert f"a.{suffix}" in str(error)
    else:
        assert all(orjson.dumps(record) for record in result.records)


def read_apart(sources, size):
    """As workers would: each part a copy, and the last one first."""
    copies = [pickle.loads(pickle.dumps(part)) for part in parts(sources, ReadOptions(), size=size)]
    results = [list(part.read(print)) for part in reversed(copies)]
    return len(copies), [record for result in reversed(results) for record in result]


@seeded
@given(twins, st.sampled_from(["\n", "\r\n", "\n\r", "\n\nbroken\n"]), st.integers(1, 200))
def test_parts_of_json_lines_are_the_whole(save, records, ending, size):
    name = save("a.jsonl", "\ufeff" + "".join(json.dumps(record) + ending for record in records))
    count, apart = read_apart(name, size)
    assert apart == list(read(name))
    assert count > 1 or len(records) * 20 < size + 50


@seeded
@given(twins, st.integers(1, 4))
def test_parts_of_parquet_are_the_whole(save, records, group):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), file, row_group_size=group)
    name = save("a.parquet", file.getvalue())
    assert read_apart(name, 1) == (-(-len(records) // group), list(read(name)))


def test_parts_cover_folders_pipes_and_generators(save, monkeypatch):
    def sources():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "x"}\n' * 3)))
        yield from ["docs", "-", {"text": "y"}, {"text": "y"}]

    save("docs/a.txt", "Text")
    save("docs/b.csv", "text\none\ntwo")
    assert read_apart(sources(), 1) == (7, list(read(sources())))
