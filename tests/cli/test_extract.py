import csv
import json

import pytest

RECORDS = [{"id": "=1+1", "text": "We like [red]wind farms."}, {"id": 7, "text": ""}]


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    return path


def test_json_has_one_object_a_document(kephex, source):
    first, second = kephex("extract", source, "--json", "--top", 1).json
    assert first == {"id": "=1+1", "keyphrases": [{"phrase": "wind farms", "score": first["keyphrases"][0]["score"]}]}
    assert second == {"id": "7", "keyphrases": []}


def test_standard_input_and_a_file_agree(kephex, source, tmp_path):
    assert kephex("extract", source, "-o", tmp_path / "out.jsonl").status == 0
    assert kephex("extract", "-", "--json", input=source.read_text()).out == (tmp_path / "out.jsonl").read_text()


def test_csv_keeps_every_document_and_makes_no_formula(kephex, source, tmp_path):
    kephex("extract", source, "-o", tmp_path / "out.csv", "--top", 1, "--positions", "--explain")
    first, second = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (first["id"], first["phrase"], first["positions"], first["teket"]) == (
        "'=1+1",
        "wind farms",
        "text:13-23",
        "4",
    )
    assert (second["id"], second["phrase"]) == ("7", None)


def test_the_table_shows_phrases_and_reasons(kephex, source):
    out = kephex("extract", source, "--explain").out
    assert all(text in out for text in ("=1+1", "wind farms", "teket", "soc-pmi", "7: no keyphrases"))


def test_a_broken_line_is_named_and_its_neighbours_are_kept(kephex, source):
    source.write_text("{broken\n" + source.read_text())
    outcome = kephex("extract", source, "--json")
    assert (outcome.status, len(outcome.json)) == (1, 2)
    assert "in.jsonl:1" in outcome.err


def test_an_input_is_never_overwritten(kephex, source):
    before = source.read_text()
    assert kephex("extract", source, "-o", source).status == 2
    assert source.read_text() == before


def test_a_failed_run_leaves_the_earlier_output(kephex, tmp_path):
    (earlier := tmp_path / "out.jsonl").write_text("earlier")
    outcome = kephex("extract", tmp_path / "missing.jsonl", "-o", earlier)
    assert outcome.status != 0
    assert "missing.jsonl" in outcome.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_private_output_stays_private(kephex, source, tmp_path):
    output = tmp_path / "phrases.jsonl"
    output.touch(mode=0o600)
    assert kephex("extract", source, "--output", output).status == 0
    assert output.stat().st_size > 0
    assert output.stat().st_mode & 0o777 == 0o600
