"""The manual's page on sources says what the code does."""

import doctest
import re
from pathlib import Path

from kephex_es.sources import fields, formats

PAGE = Path(__file__).parents[2] / "docs" / "sources.md"


def listed(first_cell, column):
    row = next(line for line in PAGE.read_text("utf-8").splitlines() if line.startswith(f"| {first_cell} |"))
    return re.findall("`(.*?)`", row.split("|")[column])


def test_its_example_runs():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted) == (0, 5)


def test_it_lists_every_suffix():
    for each in formats.FORMATS:
        assert listed(f"`{each.name}`", 2) == each.suffixes.split()


def test_it_lists_the_usual_names_in_order():
    for part, names in {"id": fields.ID_NAMES, "title": fields.TITLE_NAMES, "text": fields.TEXT_NAMES}.items():
        assert tuple(map(fields.fold, listed(part, 3))) == names
