import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def ask(kephex, news, engine_url):
    return lambda *arguments: kephex(*arguments, "--index", news.name, "--url", engine_url)


def test_json_has_the_promised_shapes(ask):
    [facets] = ask("facets", "coral", "--size", 2, "--json").json
    assert facets["total"] > 2
    assert [{"phrase", "count"} <= facet.keys() for facet in facets["facets"]] == [True, True]
    lists = ask("related", "passkeys", "a/b c?", "--json").json
    assert [line["id"] for line in lists] == ["passkeys", "a/b c?"]
    assert {"id", "title", "score", "shared"} <= lists[0]["related"][0].keys()
    [page] = ask("search", "coral", "--json").json
    assert page["total"] == facets["total"]
    assert {"id", "title", "score"} <= page["hits"][0].keys()
    [shown] = ask("show", "passkeys", "--json").json
    assert {"id", "title", "text"} <= shown.keys()
    assert shown["keyphrases"][0].keys() == {"phrase", "score"}


def test_titles_stay_text(ask):
    for arguments in (["show", "a/b c?"], ["search", "C++"], ["related", "--text", "C++ templates"]):
        assert "<b>C++</b> [red]" in ask(*arguments).out


def test_related_to_a_file(ask, tmp_path):
    (tmp_path / "draft.txt").write_text("Warm seas cause coral bleaching, and coral reefs then starve.")
    [line] = ask("related", "--file", tmp_path / "draft.txt", "--where", "section=Oceans", "--json").json
    assert "coral-bleaching" in [relative["id"] for relative in line["related"][:3]]


def test_a_file_is_found_by_any_path_to_it(kephex, index, engine_url, tmp_path, monkeypatch):
    (tmp_path / "note.txt").write_text("Coral bleaching spread.")
    index.add(tmp_path / "note.txt")
    monkeypatch.chdir(tmp_path)
    assert "Coral bleaching spread." in kephex("show", "note.txt", "--index", index.name, "--url", engine_url).out


def test_a_block_file_applies_without_indexing_again(ask, tmp_path):
    first, second = ask("facets", "--size", 2, "--json").json[0]["facets"]
    (tmp_path / "block.txt").write_text(f"{first['phrase'].upper()}\r\n", "utf-8-sig")
    assert ask("facets", "--size", 1, "--block", tmp_path / "block.txt", "--json").json[0]["facets"] == [second]


def test_a_shown_query_can_be_sent_as_it_is(ask, connection):
    outcome = ask("related", "passkeys", "--where", "views>=100", "--show-query", "--json")
    heading, _, body = outcome.err.strip().split("\n\n")[-1].partition("\n")
    hits = connection.request(*heading.split(), json.loads(body))["hits"]["hits"]
    assert [hit["_id"] for hit in hits[:10]] == [relative["id"] for relative in outcome.json[0]["related"]]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["related"], 2, "Give one of these"),
        (["related", "passkeys", "--text", "x"], 2, "Give one of these"),
        (["related", "nope"], 1, "'nope'"),
        (["related", "--file", "absent.txt"], 1, "absent.txt"),
        (["show", "x" * 300], 1, "has no document"),
        (["facets", "--where", "colour=red"], 1, "'colour'"),
        (["search", "coral", "--field", "colour"], 1, "'colour'"),
        (["search", "zzzz"], 0, "No document matches"),
        (["suggest", "zzzz"], 0, "'zzzz'"),
        (["related", "empty"], 0, "in common with empty"),
    ],
)
def test_no_answer_comes_with_a_reason(ask, arguments, status, message):
    outcome = ask(*arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_queries_load_no_numerical_library(news, engine_url):
    program = (
        "import sys; from kephex_es import Index; index = Index(*sys.argv[1:]); "
        "index.facets(); index.search('coral'); index.related('passkeys'); index.marks(index.show('passkeys')); "
        "print(sorted({'numba', 'numpy', 'nltk', 'networkx'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, news.name, engine_url], text=True) == "[]\n"


@pytest.mark.parametrize("page", ["queries.md", "related.md"])
def test_the_manuals_commands_work(kephex, news, engine_url, page):
    commands = re.findall(
        r"^kephex ((?:facets|related|search|suggest|show) .*)", (DOCS / page).read_text("utf-8"), re.M
    )
    assert commands
    for command in commands:
        arguments = shlex.split(command.replace("--index kephex-demo", f"--index {news.name}"), comments=True)
        outcome = kephex(*arguments, "--url", engine_url)
        assert (outcome.status, bool(outcome.out)) == (0, True), (command, outcome.err)
