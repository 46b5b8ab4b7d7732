"""Adding, changing and deleting documents."""

import json
import random
from pathlib import Path

import pytest

from kephex_es import KephexError, Settings, SourceError, UsageError, Vocabulary, store
from kephex_es.layout import Layout, fields_of, state_index
from kephex_es.pipeline import batching
from support.indices import ARTICLES, facet_values, fates, indices, model, stored, write_lines
from support.proxy import bulk_actions


def test_order_batches_workers_and_shards_do_not_change_what_is_stored(index, other, connection, monkeypatch):
    assert fates(index.add(ARTICLES, workers=1)) == (len(ARTICLES), 0, 0, 0)
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 7)
    other.add(random.Random(1).sample(ARTICLES, len(ARTICLES)), workers=3, shards=3)

    sources = stored(connection, index.name)
    assert {id: fields_of(source) for id, source in sources.items()} == {each["id"]: each for each in ARTICLES}
    assert all(len(source["kephex"]["phrases"]) >= 5 for source in sources.values())
    assert all(len(forms) == 1 for forms in facet_values(sources).values())
    assert stored(connection, other.name) == sources
    assert model(connection, other.name) == model(connection, index.name)
    assert other.facets().facets == index.facets().facets
    assert fates(other.add(ARTICLES)) == (0, len(ARTICLES), 0, 0)


def test_an_update_writes_only_what_changed_and_the_model_follows(index, proxied, proxy, other, connection):
    index.add(ARTICLES[:20])
    edited, refiled = ARTICLES[0] | {"text": ARTICLES[70]["text"]}, ARTICLES[1] | {"section": "moved"}
    collection = [edited, refiled, *ARTICLES[2:22]]

    assert fates(proxied.add(collection)) == (4, 18, 0, 0)
    generation = index.status().generation
    writes = [request.body for request in proxy.requests if request.path.startswith(f"/{generation}/_bulk")]
    written = {id for body in writes for _, id, _ in bulk_actions(body)}
    assert written == {each["id"] for each in (edited, refiled, *ARTICLES[20:22])}

    deletion = index.delete([ARTICLES[5]["id"], "never-there", ARTICLES[5]["id"]])
    assert (deletion.deleted, deletion.missing) == (1, ["never-there"])
    other.add(each for each in collection if each != ARTICLES[5])
    assert model(connection, index.name) == model(connection, other.name)
    status = index.status()
    assert (status.documents, status.model_documents, status.changes, status.drift) == (21, 21, 5, 0.25)
    assert not status.rebuild_advised

    index.add(ARTICLES[30:35])
    assert index.status().rebuild_advised
    index.delete(each["id"] for each in ARTICLES[30:35])
    assert fates(index.rebuild()) == (21, 0, 0, 0)
    assert stored(connection, index.name) == stored(connection, other.name)
    assert index.status().drift == 0


def test_the_last_of_a_repeated_id_wins_and_the_clash_is_reported(kephex, index, other, connection, tmp_path):
    first, second = ({"id": "a1", "text": each["text"]} for each in ARTICLES[:2])
    file = write_lines(tmp_path / "twice.jsonl", [first, ARTICLES[2], second])

    outcome = kephex("index", file, "--index", index.name, "--url", connection.url, "--json")
    counts = {"index": index.name, "read": 3, "indexed": 2, "unchanged": 0, "superseded": 1, "failed": 0}
    assert outcome.status == 0
    assert outcome.json[0].items() >= counts.items()
    assert f"'a1' at {file}:1" in outcome.err
    other.add([second, ARTICLES[2]])
    assert stored(connection, index.name) == stored(connection, other.name)

    assert fates(index.add([first, second])) == (0, 1, 1, 0)
    assert fates(index.add([second, first])) == (1, 0, 1, 0)
    assert index.show("a1").text == first["text"]


def test_a_phrase_keeps_its_facet_value_whatever_form_later_documents_use(index, connection):
    def note(id, form):
        return {"id": id, "text": f"The {form} came on day {id}. We like the {form}. Ask about the {form}."}

    index.add([note("1", "heat pumps"), note("2", "heat pump"), note("3", "heat pumps")])
    index.add([note(str(id), "heat-pump") for id in range(4, 9)])
    assert facet_values(stored(connection, index.name))["heat pump"] == {"heat pumps"}
    assert ("heat pumps", 8) in [(facet.phrase, facet.count) for facet in index.facets().facets]


def test_many_small_updates_leave_a_small_model_that_counts_them_all(index, other, connection, monkeypatch):
    monkeypatch.setattr(store, "MOST_PARTS", 3)
    monkeypatch.setattr(store, "CHUNK_BYTES", 1000)
    index.add(ARTICLES[:10])
    for article in ARTICLES[10:14]:
        index.add(article)
    other.add(ARTICLES[:14])
    assert model(connection, index.name) == model(connection, other.name)
    layout = Layout.read(connection, index.name)
    parts = store.ModelStore(connection, index.name, layout.model).manifest().parts
    assert len(parts) == 2
    connection.request("POST", f"/{state_index(index.name)}/_refresh")
    assert set(stored(connection, state_index(index.name))) == {layout.model, *parts[0], *parts[1]}


def test_settings_are_stored_and_only_a_rebuild_changes_them(index, other, connection):
    vocabulary = Vocabulary(block=("wind turbines",), keep=("année",), synonyms=(("power grid", "grid"),))
    chosen = Settings(method="tfidf", vocabulary=vocabulary)
    index.add([], settings=chosen)
    index.add(ARTICLES[:5])
    other.add(ARTICLES[:5], settings=chosen)
    assert index.settings() == chosen
    assert stored(connection, index.name) == stored(connection, other.name)

    with pytest.raises(UsageError, match=r"other settings \(method, vocabulary, shards\).*kephex rebuild"):
        index.add(ARTICLES[5], settings=Settings(), shards=2)
    index.rebuild(settings=Settings())
    assert index.settings() == Settings()
    assert stored(connection, index.name) != stored(connection, other.name)


def test_failed_records_go_to_a_file_and_their_neighbours_load(kephex, index, connection, tmp_path):
    file = tmp_path / "mixed.jsonl"
    file.write_text(f'{json.dumps(ARTICLES[0])}\n{{"id": "cut", "text": "sho\n{json.dumps(ARTICLES[1])}\n')
    outcome = kephex("index", file, "--index", index.name, "--url", connection.url, "--json")
    [report] = outcome.json
    assert (outcome.status, report["read"], report["indexed"], report["failed"]) == (1, 3, 2, 1)
    assert report["rejects"] in outcome.err
    reject = json.loads(Path(report["rejects"]).read_text())
    assert reject["origin"] == f"{file}:2"
    assert "JSON" in reject["reason"]
    assert "cut" in reject["record"]


def test_input_that_cannot_be_read_leaves_no_index(index, connection, tmp_path):
    with pytest.raises(SourceError):
        index.add(tmp_path / "missing.jsonl")
    assert indices(connection, index.name) == set()

    with pytest.raises(KephexError):
        index.add(ARTICLES[0], settings=Settings(model=b"not a model"))

    def interrupted():
        yield from ARTICLES * 100
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.add(interrupted())
    assert indices(connection, index.name) == {state_index(index.name)}


def test_no_input_and_a_tiny_index(index):
    assert fates(index.add([])) == (0, 0, 0, 0)
    assert index.facets().total == 0
    index.add(
        [
            {"id": "a", "text": "Coral bleaching spreads when the sea is warm."},
            {"id": "b", "text": "Divers found coral bleaching on the outer reef."},
            {"id": "c", "text": "The bakery sells rye bread."},
        ]
    )
    assert [[relative.id for relative in index.related(id)] for id in "abc"] == [["b"], ["a"], []]
    assert index.delete(["a", "b", "c"]).deleted == 3
    assert index.rebuild().read == index.status().model_documents == 0
