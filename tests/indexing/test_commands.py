"""The commands, as a newcomer meets them."""

import shlex
import sys

from support.indices import ARTICLES, write_lines


def test_the_demo_and_what_it_suggests(kephex, engine_url, index_name, tmp_path, monkeypatch):
    monkeypatch.setenv("KEPHEX_INDEX", f"{index_name}-precious")
    outcome = kephex("demo", "--index", index_name, "--url", engine_url)
    assert outcome.status == 0
    assert f"{len(ARTICLES)} read, {len(ARTICLES)} indexed." in outcome.out
    assert "Related to “Why wind turbines went to sea”" in outcome.out

    suggested = [shlex.split(line)[1:] for line in outcome.out.splitlines() if line.startswith("  kephex ")]
    assert len(suggested) >= 3
    assert suggested.pop() == ["serve", "--index", index_name, "--url", engine_url]
    assert "pip install" not in outcome.out
    for command in suggested:
        if "YOUR_FILES" not in command:
            followed = kephex(*command)
            assert (followed.status, bool(followed.out)) == (0, True), command
    report, facets, related = kephex("demo", "--index", index_name, "--url", engine_url, "--json").json
    assert report["unchanged"] == facets["total"] == len(ARTICLES)
    assert related["related"][0]["shared"]

    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "pip install 'kephex-es[web]'" in kephex("demo", "--index", index_name, "--url", engine_url).out


def test_an_index_remembers_its_options(kephex, engine_url, index_name, tmp_path):
    def run(*arguments, **given):
        return kephex(*arguments, "--index", index_name, "--url", engine_url, **given)

    file, note = write_lines(tmp_path / "articles.jsonl", ARTICLES[:4]), tmp_path / "note.txt"
    note.write_text("Tidal lagoons make steady power.")
    assert run("index", "-", "--method", "teket", input=file.read_text()).out == f"{index_name}: 4 read, 4 indexed.\n"
    assert run("index", file, note).out == f"{index_name}: 5 read, 1 indexed, 4 unchanged.\n"
    refused = run("index", file, "--method", "tfidf")
    assert (refused.status, "kephex rebuild" in refused.err) == (2, True)

    note.unlink()
    deletion = run("delete", f"{tmp_path}/./note.txt", "nobody", "--json")
    assert (deletion.status, deletion.json) == (1, [{"index": index_name, "deleted": 1, "missing": ["nobody"]}])
    assert "worth ranking again" in run("status").out
    assert run("rebuild", "--json").json[0]["indexed"] == 4
    [status] = run("status", "--json").json
    assert (status["documents"], status["method"], status["drift"]) == (4, "teket", 0)
