"""Replacing, rebuilding and dropping, and leaving alone what is not ours."""

import pytest

from kephex_es import KephexError, NotFoundError, Settings
from kephex_es.engine import path
from kephex_es.indexing import generations
from kephex_es.layout import Layout, state_index
from support.indices import ARTICLES, fates, indices, matching, stored, write_lines
from support.proxy import refuse_items


def ids(articles):
    return {each["id"] for each in articles}


def test_readers_see_the_old_documents_or_the_new_at_every_step(index, proxied, proxy, connection):
    index.add(ARTICLES[:5])
    seen = []

    def look(request, forward):
        reply = forward(request)
        seen.append(matching(connection, index.name, {"match_all": {}}))
        return reply

    proxy.inject(look, path="", times=None)
    assert fates(proxied.add(ARTICLES[3:9], replace=True)) == (6, 0, 0, 0)
    swap = seen.index(ids(ARTICLES[3:9]))
    assert seen == [ids(ARTICLES[:5])] * swap + [ids(ARTICLES[3:9])] * (len(seen) - swap)
    assert indices(connection, index.name) == {state_index(index.name), index.status().generation}


def test_a_run_that_read_nothing_or_lost_records_replaces_nothing(index, proxied, proxy, connection, tmp_path):
    index.add(ARTICLES[:5])
    before, concrete = stored(connection, index.name), indices(connection, index.name)
    broken = write_lines(tmp_path / "broken.jsonl", ARTICLES[5:7])
    broken.write_text(broken.read_text()[:-50])

    with pytest.raises(KephexError, match="No documents were read"):
        index.add([], replace=True)
    with pytest.raises(KephexError, match=r"Records failed \(1\).*kephex-rejects"):
        index.add(broken, replace=True)
    refusing = refuse_items(every=9, status=400, error={"type": "parse", "reason": "no"})
    proxy.inject(
        lambda request, forward: (refusing if b'"phrases"' in request.body else _pass)(request, forward), times=9
    )
    with pytest.raises(KephexError, match=r"Records failed \(1\)"):
        proxied.rebuild()
    assert stored(connection, index.name) == before
    assert indices(connection, index.name) == concrete


def _pass(request, forward):
    return forward(request)


def test_a_rebuild_keeps_what_the_user_added_to_the_index(index, connection):
    index.add(ARTICLES[:5], shards=2)
    old, shortcut = index.status().generation, f"{index.name}-shortcut"
    connection.request("PUT", path(old, "_alias", shortcut), {"filter": {"ids": {"values": ["theirs"]}}})
    connection.request("PUT", path(old, "_mapping"), {"properties": {"section": {"type": "keyword"}}})
    theirs = {"title": "Tidal power", "text": "Tidal power is steady.", "section": "tides"}
    connection.request("PUT", path(index.name, "_doc", "theirs"), theirs, {"refresh": True})
    assert index.status().without_keyphrases == 1
    with pytest.raises(KephexError, match=f"Use --index {index.name}"):
        type(index)(shortcut, connection.url).drop()

    assert fates(index.rebuild()) == (6, 0, 0, 0)
    assert "tidal power" in stored(connection, shortcut)["theirs"]["kephex"]["keys"]
    assert matching(connection, index.name, {"term": {"section": ARTICLES[0]["section"]}})
    assert generations.kept_settings(connection, Layout.read(connection, index.name))[generations.SHARDS] == "2"


def test_a_sub_field_that_the_user_gave_the_title_outlives_rebuilds(index, connection):
    index.add(ARTICLES[:5])
    title = Layout.read(connection, index.name).mapping["properties"]["title"] | {
        "fields": {"raw": {"type": "keyword"}}
    }
    connection.request("PUT", path(index.name, "_mapping"), {"properties": {"title": title}})
    for _ in range(2):
        index.rebuild()
        assert matching(connection, index.name, {"term": {"title.raw": ARTICLES[0]["title"]}}) == {ARTICLES[0]["id"]}
        assert Layout.read(connection, index.name).analysed == {"title": "en", "text": "en"}


def test_field_aliases_outlive_a_rebuild(index, connection):
    index.add({"id": "a", "title": "Tides", "text": "Tidal power.", "section": "sea"})
    paths = {"name": "title", "desk": "kephex.keyword.section", "tags": "kephex.phrases"}
    aliases = {alias: {"type": "alias", "path": target} for alias, target in paths.items()}
    connection.request("PUT", path(index.name, "_mapping"), {"properties": aliases})
    assert fates(index.rebuild()) == (1, 0, 0, 0)
    for clause in ({"match": {"name": "tides"}}, {"term": {"desk": "sea"}}, {"exists": {"field": "tags"}}):
        assert matching(connection, index.name, clause) == {"a"}


def test_a_stored_language_is_cleared_by_auto(kephex, index, connection):
    index.add(ARTICLES[:2], settings=Settings(language="fr"))
    assert kephex("rebuild", "--language", "auto", "--index", index.name, "--url", connection.url).status == 0
    layout = Layout.read(connection, index.name)
    assert (layout.settings, layout.languages) == (Settings(), ["en"])


def test_a_rebuild_does_not_lose_what_something_else_writes_meanwhile(index, proxied, proxy, connection):
    index.add(ARTICLES[:3])
    id = ARTICLES[0]["id"]

    def meddle(request, forward):
        if b'"phrases"' in request.body:
            connection.request("POST", path(index.name, "_update", id), {"doc": {"likes": 1}})
        return forward(request)

    proxy.inject(meddle, times=None)
    with pytest.raises(KephexError, match="Something else wrote"):
        proxied.rebuild()
    index.rebuild()
    assert index.search(where=["likes=1"]).hits[0].id == id


def test_a_generation_that_lost_its_alias_is_not_swept_away(index, connection):
    index.add(ARTICLES[:3])
    orphan = index.status().generation
    connection.request("DELETE", path(orphan, "_alias", index.name))
    index.add(ARTICLES[3:5])
    index.rebuild()
    assert set(stored(connection, orphan)) == ids(ARTICLES[:3])


def test_a_rebuild_restores_a_lost_model(index, connection):
    index.add(ARTICLES[:3])
    connection.request("DELETE", path(state_index(index.name)))
    with pytest.raises(NotFoundError, match="kephex rebuild"):
        index.add(ARTICLES[3])
    index.rebuild()
    assert index.status().model_documents == 3


def test_somebody_elses_index_is_refused_and_untouched(index, connection):
    connection.request("PUT", path(index.name, "_doc", "1"), {"text": "Mine."}, {"refresh": True})
    attempts = [index.drop, index.rebuild, index.status, lambda: index.delete("1")]
    for attempt in [*attempts, lambda: index.add(ARTICLES[0]), lambda: index.add(ARTICLES[0], replace=True)]:
        with pytest.raises(KephexError, match=f"kephex enrich --index {index.name}"):
            attempt()
    assert stored(connection, index.name) == {"1": {"text": "Mine."}}
    assert indices(connection, index.name) == {index.name}


def test_somebody_elses_index_under_the_name_of_our_state_is_untouched(index, connection):
    connection.request("PUT", path(state_index(index.name), "_doc", "1"), {"text": "Mine."}, {"refresh": True})
    for attempt in (index.drop, lambda: index.add(ARTICLES[0])):
        with pytest.raises(KephexError, match="it is taken"):
            attempt()
    assert stored(connection, state_index(index.name)) == {"1": {"text": "Mine."}}


def test_drop_asks_first_and_removes_only_its_own(kephex, index, other, connection, monkeypatch):
    index.add(ARTICLES[0])
    other.add(ARTICLES[1])
    drop = ("drop", "--index", index.name, "--url", connection.url)
    refused = kephex(*drop, input="y\n")
    assert (refused.status, "--yes" in refused.err) == (2, True)
    with monkeypatch.context() as terminal:
        terminal.setattr("kephex_es.cli.indexing._has_terminal", lambda: True)
        assert kephex(*drop, input="\n").status == 1
        assert index.status().documents == 1
        assert kephex(*drop, input="y\n").status == 0
    assert indices(connection, index.name) == indices(connection, other.name) != set()
    assert "There is no index" in kephex(*drop, "--yes").err
