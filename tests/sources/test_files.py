"""Folders, globs, archives, compression, standard input and limits."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import sys
import zipfile
from compression import zstd

import pytest

from kephex_es.errors import SourceError, UsageError
from kephex_es.sources import ReadOptions, limits, read

LINES = b'{"id": 1, "text": "one"}\n{"id": 2, "text": "two"}\n'


@pytest.fixture
def folder(save):
    for name in ("b.txt", "a/notes.txt", "c/notes.txt", "photo.png", ".git/config.txt", "~$open.docx"):
        save(f"docs/{name}", name)
    save("docs/package.json", '{"version": 1}')
    return "docs"


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_or_archive_accounts_for_every_file(reading, folder, packing):
    result = reading(shutil.make_archive("docs", packing, folder) if packing else folder)
    assert sorted(result.texts) == ["a/notes.txt", "b.txt", "c/notes.txt"]
    assert len(set(result.ids)) == 3
    assert [reject.origin.rpartition("/")[2] for reject in result.rejects] == ["package.json"]
    for words in ("Skipped 2 (hidden)", ".git", "~$open.docx", "Skipped 1 (unknown type)", "photo.png"):
        assert words in result.said


def test_a_file_keeps_its_id_however_it_is_reached_or_edited(reading, folder, save, monkeypatch):
    first = reading(folder).ids[0]
    save("docs/a/notes.txt", "edited")
    monkeypatch.chdir("docs/c")
    assert reading("../a/notes.txt").ids == reading("../a").ids == reading("../[a]/*").ids == [first]


def test_paths_that_overlap_give_each_file_once(reading, folder):
    assert reading(["docs/**/*.txt", "docs/a", "docs/b.txt"]).texts == ["a/notes.txt", "b.txt", "c/notes.txt"]


def test_awkward_names_are_read_and_get_usable_ids(reading, save):
    deep = "/".join(["d" * 200] * 3)
    names = ["report [final].txt", os.fsdecode(b"caf\xe9.txt"), f"{deep}/a.txt", f"x/{deep}/a.txt"]
    result = reading([save(name, "Text") for name in names])
    assert len(set(result.ids)) == 4
    assert all(len(key.encode()) <= 512 for key in result.ids)


def test_links_and_pipes_in_a_folder_do_not_hang_it(reading, save, tmp_path):
    save("docs/a.txt", "Text")
    (tmp_path / "docs/loop").symlink_to(tmp_path / "docs")
    os.mkfifo("docs/pipe.txt")
    result = reading("docs")
    assert result.texts == ["Text"]
    assert "docs/loop" in result.said
    assert "docs/pipe.txt" in result.said


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("gone.csv", "No such file or folder: gone.csv"),
        ("*.pdf", r"No file matches \*.pdf"),
        ("https://example.org/a.csv", "Download"),
        ("Heat pumps\nwork.", "not a path"),
    ],
)
def test_a_wrong_path_stops_the_run_before_anything_is_read(save, source, message):
    with pytest.raises(SourceError, match=message):
        next(read([save("a.jsonl", LINES), source]))


def test_a_folder_with_nothing_to_read_is_an_error(reading, save):
    save("docs/a.png", "")
    with pytest.raises(SourceError, match="nothing to read in docs"):
        reading("docs")


def test_an_archive_of_other_things_fails_only_if_it_was_named(reading, save):
    save("photos/a.png", "")
    archive = shutil.make_archive("docs/photos", "zip", "photos")
    result = reading("docs")
    assert result.records == []
    assert "docs/photos.zip/a.png" in result.said
    with pytest.raises(SourceError, match="holds no file"):
        reading(archive)


def test_wrong_options_are_usage_errors(reading):
    with pytest.raises(UsageError, match="encoding 'klingon'"):
        ReadOptions(encoding="klingon")
    with pytest.raises(UsageError, match=r"format 'doc'.*jsonl"):
        reading([], format="doc")


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)])
def test_compressed_files(load, suffix, packer):
    assert load(f"a.csv.{suffix}", packer.compress(b"text\none\n") + packer.compress(b"two\n")).texts == ["one", "two"]
    many = b"".join(b'{"text": "%s"}\n' % os.urandom(50).hex().encode() for _ in range(9_000))
    cut = load(f"a.jsonl.{suffix}", packer.compress(many) + packer.compress(many)[:1_000])
    assert len(cut.documents) > 8_000
    assert "cut short" in cut.rejects[-1].reason


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        (LINES, {}, ["one", "two"]),
        (gzip.compress(LINES), {}, ["one", "two"]),
        (b'{"items": [{"text": "one"}, {"text": "two"}]}', {}, ["one", "two"]),
        (b"id;text\n1;one\n2;two\n", {}, ["one", "two"]),
        (b"<html><p>one", {}, ["one"]),
        (b"A review, comment, or note\nOne, two, three", {}, ["A review, comment, or note\nOne, two, three"]),
        (b"[1] A footnote", {}, ["[1] A footnote"]),
        (b"id,text\n1,one", {"format": "text"}, ["id,text\n1,one"]),
        (b"", {}, []),
    ],
    ids=lambda value: "",
)
def test_standard_input_is_known_by_its_content(reading, monkeypatch, content, options, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert reading("-", **options).texts == texts


@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.jsonl", '{"text": "one"}\n{"text": "%s"}\n{"text": "two"}\n'), ("a.csv", "id,text\n1,one\n2,%s\n3,two\n")],
)
def test_a_record_past_the_size_limit_is_refused_alone(load, monkeypatch, name, layout):
    monkeypatch.setattr(limits, "RECORD_SIZE", limits.MEGABYTE)
    result = load(name, layout % ("x" * 3 * limits.MEGABYTE))
    assert result.texts == ["one", "two"]
    assert [reject.reason for reject in result.rejects] == ["larger than the limit of 1 MB a record; split it"]


@pytest.mark.parametrize("layout", ['%s\n{"text": "next"}', '[%s, {"text": "next"}]'])
@pytest.mark.parametrize(("depth", "refused"), [(99, 0), (101, 1), (100_000, 1)])
def test_nesting_is_limited(load, layout, depth, refused):
    result = load("a.json", layout % f'{{"text": "x", "deep": {"[" * depth}1{"]" * depth}}}')
    assert result.texts[-1] == "next"
    assert [reject.reason for reject in result.rejects] == ["nested deeper than the limit of 100 levels"] * refused


def test_html_nesting_is_limited(load):
    assert "5,000 levels" in load("a.html", "<div>" * 500_000).rejects[0].reason


def test_repetitive_data_within_the_allowance_is_whole(load):
    assert load("a.txt.bz2", bz2.compress(b"pump " * 200_000)).only.text.count("pump") == 200_000


def test_expansion_is_limited(load, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", limits.MEGABYTE)
    spaces, zipped = b" " * 8 * limits.MEGABYTE, io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("a.txt", spaces)
    for name, content in [
        ("a.jsonl.gz", gzip.compress(spaces)),
        *((n, zipped.getvalue()) for n in ("a.zip", "a.xlsx")),
    ]:
        with pytest.raises(SourceError, match="500 times"):
            load(name, content)
    assert "500 times" in load("a.docx", zipped.getvalue()).rejects[0].reason
