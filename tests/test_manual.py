"""The README and the page on keyphrases do what they say, and the manual's links lead somewhere."""

import doctest
import re
import shlex
import shutil
from importlib.resources import files
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
README = (ROOT / "README.md").read_text("utf-8")


@pytest.fixture
def beside_the_sample(tmp_path, monkeypatch, engine_url):
    shutil.copy(files("kephex_es") / "sample/articles.jsonl", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KEPHEX_URL", engine_url)


def test_the_readmes_commands_run(beside_the_sample, kephex, index_name):
    commands = re.findall(r"^kephex ((?!serve).*)", README.replace("--index news", f"--index {index_name}"), re.M)
    assert len(commands) == 4
    for command in commands:
        outcome = kephex(*shlex.split(command, comments=True))
        assert outcome.status == 0, outcome.err
        assert "80 indexed" in outcome.out or "wind" in outcome.out


def test_the_readmes_program_runs(beside_the_sample, index_name):
    names = {}
    exec(re.search(r"```python\n(.*?)```", README, re.S)[1].replace('"news"', repr(index_name)), names)
    assert names["news"].status().documents == 80


def test_the_example_on_keyphrases_runs():
    result = doctest.testfile(str(ROOT / "docs/keyphrases.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted) == (0, 5)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
