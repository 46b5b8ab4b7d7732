"""Saving what an index stores, and putting it back in an engine.

Run this with an engine's URL when a release brings a new format. The files of older formats are never made again.
"""

import json
import secrets
import sys
from pathlib import Path

from kephex_es import Index
from kephex_es.engine import Action, bulk, has_analyzer, path
from kephex_es.layout import FORMAT, Layout, state_index
from support.indices import stored

FOLDER = Path(__file__).parents[1] / "indexing" / "formats"
NAME = "the-fixture"
RECORDS = [
    {"id": "reef", "title": "A warm summer on the reef", "text": "Coral bleaching follows each marine heatwave."},
    {"id": "dive", "title": "Counting corals", "text": "Divers record coral bleaching after a marine heatwave."},
    {"id": "code", "title": "Servers", "text": "Node.js runs the booking site.", "_id": "x", "issued": "2021-04-05"},
    {"id": "rye", "article": {"body": "Rye bread needs a sourdough starter."}, "issued": "spring", "loaves": 12},
]


def save(url):
    with Index(f"{NAME}-{secrets.token_hex(4)}", url) as index:
        connection = index.connection
        index.add([*RECORDS[:3], {"id": "gone", "text": "A tidal lagoon."}])
        index.add(RECORDS[3])
        index.delete("gone")
        contents = {}
        for concrete in (Layout.read(connection, index.name).index, state_index(index.name)):
            connection.request("POST", path(concrete, "_refresh"))
            described = connection.request("GET", path(concrete, "_mapping"))[concrete]
            contents[concrete] = described | {"documents": stored(connection, concrete)}
        index.drop()
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / f"{FORMAT}.json").open("x") as file:
        print(json.dumps(contents, indent=1).replace(index.name, NAME), file=file)


def restore(file, connection, name):
    text = file.read_text().replace(NAME, name).replace("rank_features", connection.dialect.weights_type)
    if not has_analyzer(connection, "english"):
        text = text.replace('"english"', '"standard"')
    for concrete, contents in json.loads(text).items():
        aliases = {} if concrete == state_index(name) else {name: {}}
        connection.request("PUT", path(concrete), {"mappings": contents["mappings"], "aliases": aliases})
        actions = [Action(id, json.dumps(source).encode()) for id, source in contents["documents"].items()]
        assert sum(receipt.done for receipt in bulk(connection, concrete, actions, {"refresh": True})) == len(actions)


if __name__ == "__main__":
    save(sys.argv[1])
