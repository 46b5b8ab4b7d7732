"""`kephex graph`, and the files that it writes."""

import json
import re
import shlex
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.image import imread

from kephex_es.cli.demo import SAMPLE
from kephex_es.pictures import word_network
from kephex_es.pictures.network_drawing import draw_network
from kephex_es.pictures.placement import place
from kephex_es.sources import read

MANUAL = (Path(__file__).parents[2] / "docs" / "graph.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def labels_in(svg):
    return [text.text for text in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_the_manuals_examples_write_each_format(kephex):
    for command in re.findall(r"^kephex (graph .*?)(?: +#.*)?$", MANUAL, re.MULTILINE):
        assert kephex(*[SAMPLE if part.endswith(".jsonl") else part for part in shlex.split(command)]).status == 0
    assert {"Word network", "wind", "turbines"} <= set(labels_in("network.svg"))
    assert len(np.unique(imread("tree.png")[::9, ::9].reshape(-1, 4), axis=0)) > 20
    assert any(re.fullmatch(r"μ = \d+", label) for label in labels_in("wind.svg"))
    exported, network = nx.read_graphml("words.graphml"), word_network(read(SAMPLE), size=1000)
    assert dict(exported.nodes(data=True)) == dict(network.nodes(data=True))
    assert nx.utils.edges_equal(exported.edges(data=True), network.edges(data=True))


def test_labels_neither_collide_nor_leave_the_sheet():
    axes = draw_network(word_network(read(SAMPLE), size=120)).axes
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) > 100
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_boxes_that_want_one_spot_all_find_room():
    sizes = np.random.default_rng(0).uniform(20, 200, (80, 2))
    centres = place(np.zeros((80, 2)), sizes)
    for first, second in combinations(range(80), 2):
        assert (2 * np.abs(centres[first] - centres[second]) >= sizes[first] + sizes[second]).any()


def test_a_title_stays_text_and_a_picture_is_always_the_same(kephex):
    record = {"id": "a", "title": "<b>$5 \\x & $6</b>\x01", "text": "The wind farm is new."}
    Path("in.jsonl").write_text(json.dumps(record))
    for name in ("a.svg", "b.svg", "c.graphml"):
        assert kephex("graph", "in.jsonl", "--word", "farm", "--id", "a", "-o", name).status == 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
    assert any("<b>$5 \\x & $6</b>" in label for label in labels_in("a.svg"))
    assert nx.read_graphml("c.graphml").graph["title"].startswith("<b>$5")


def test_a_broken_record_is_reported_and_the_rest_is_drawn(kephex):
    Path("in.jsonl").write_text('{"text": "The wind farm is new."}\n{"text": \n')
    outcome = kephex("graph", "in.jsonl", "-o", "out.svg")
    assert (outcome.status, "Skipped" in outcome.err) == (1, True)
    assert {"wind", "farm"} <= set(labels_in("out.svg"))


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-o out.jpg", 2, ".svg, .png or .graphml"),
        ("-o absent/out.svg", 2, "no folder absent"),
        ("-o out.svg --size 401", 2, "write .graphml"),
        ("-o out.svg --word a --spanning-tree", 2, "Give one"),
        ("-o out.svg --word 'wind farm'", 2, "one word"),
        ("-o out.svg --word xylophone", 1, "not in the text"),
        ("-o out.svg --id absent", 1, "No document has the id"),
        ("-o out.svg", 1, "no network to draw"),
    ],
)
def test_what_cannot_be_drawn_is_explained(kephex, arguments, status, cause):
    Path("in.txt").write_text("It is the wind.")
    outcome = kephex("graph", "in.txt", *shlex.split(arguments))
    assert outcome.status == status
    assert cause in outcome.err
    assert [path.name for path in Path().iterdir()] == ["in.txt"]


def test_only_pictures_need_the_extra(kephex, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[graph]" in kephex("graph", SAMPLE, "-o", "out.png").err
    assert kephex("graph", SAMPLE, "-o", "out.graphml").status == 0
