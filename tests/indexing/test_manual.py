"""The manual's pages on indexing say what the code does."""

import doctest
from pathlib import Path

from kephex_es.layout import Layout
from support import formats
from support.indices import stored

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_runs(engine_url, index_name):
    given = {"name": index_name, "url": engine_url}
    result = doctest.testfile(str(DOCS / "indexing.md"), module_relative=False, encoding="utf-8", globs=given)
    assert (result.failed, result.attempted) == (0, 9)


def test_every_stored_field_is_described(index, connection):
    page = (DOCS / "stored-data.md").read_text("utf-8")
    index.add(formats.RECORDS)
    layout = Layout.read(connection, index.name)
    fields = {field for source in stored(connection, index.name).values() for field in source["kephex"]}
    fields |= layout.mapping["properties"]["kephex"]["properties"].keys()
    assert [field for field in fields if f"`kephex.{field}" not in page] == []
    assert [key for key in layout.meta if f"`{key}`" not in page] == []
