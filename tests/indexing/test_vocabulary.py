import pytest

from kephex_es import Index, Settings, Vocabulary
from kephex_es.engine import path
from support.indices import stored, write_lines

TEXTS = {
    "defines": "A support vector machine (SVM) draws a margin. SVMs need kernels, and the SVM is slow.",
    "uses": "We trained an SVM on rainfall. The SVM beat a decision tree.",
    "spells": "A support vector machine is a classifier. We like the support vector machine.",
    "measure": "We report mean average precision (MAP). The MAP is high.",
    "river": "The map shows a river. We drew the map by hand.",
    "lorry": "The lorries carry gravel. A lorry needs a gearbox, come what may.",
    "truck": "A truck has a gearbox. The truck carries timber.",
}
RECORDS = [{"id": id, "text": text} for id, text in TEXTS.items()]
MACHINES = {"defines", "uses", "spells"}


def counts(index):
    return {facet.phrase: facet.count for facet in index.facets(size=200).facets}


def having(index, phrase):
    return {hit.id for hit in index.search(phrases=[phrase]).hits}


@pytest.fixture
def index(connection, index_name):
    return Index(index_name, connection=connection)


def test_an_acronym_is_one_facet_value_that_either_form_finds_or_blocks(index, connection):
    index.add(RECORDS, settings=Settings(language="en"))
    assert counts(index)["support vector machine"] == 3
    assert "SVM" not in counts(index)
    for form in ("SVM", "svm", "SVMs", "Support-Vector Machines"):
        assert having(index, form) == MACHINES
        assert "support vector machine" not in counts(Index(index.name, connection=connection, block=[form]))
    assert having(index, "map") == {"river"}
    assert "measure" in having(index, "MAP")
    assert {hit.id for hit in index.search("SVM").hits} == MACHINES
    marked = [(mark.start, mark.phrase) for mark in index.marks(index.show("uses"))[1]]
    assert (TEXTS["uses"].index("SVM"), "support vector machine") in marked

    index.add([{"id": "later", "text": "Our SVM sorts letters. The SVM is fast."}])
    assert having(index, "support vector machine") == {*MACHINES, "later"}
    index.delete(["defines"])
    index.rebuild()
    assert having(index, "SVM") == {"uses", "later"}
    assert having(index, "support vector machine") == {"spells"}


def test_an_acronym_follows_its_long_form_into_a_group(index):
    index.add(RECORDS, settings=Settings(vocabulary=Vocabulary(synonyms=[["kernel method", "support vector machine"]])))
    assert counts(index)["kernel method"] == 3
    assert having(index, "SVM") == having(index, "support vector machines") == MACHINES


def test_the_lists_are_stored_reused_and_changed_by_a_rebuild(kephex, index, connection, engine_url, tmp_path):
    def run(*arguments, **lists):
        for name, content in lists.items():
            (tmp_path / name).write_text(content)
            arguments += (f"--{name}", tmp_path / name)
        return kephex(*arguments, "--index", index.name, "--url", engine_url)

    first, second = write_lines(tmp_path / "a.jsonl", RECORDS[:-1]), write_lines(tmp_path / "b.jsonl", RECORDS[-1:])
    lists = {"block": "gearboxes\nrivers", "keep": "come what may", "synonyms": "wagon, lorry, truck"}
    assert run("index", first, **lists).status == 0
    assert run("index", second).status == 0
    assert run("index", second, block="rivers\r\ngearboxes\r\n").status == 0
    assert (counts(index)["wagon"], counts(index)["come what may"]) == (2, 1)
    assert not any("gearbox" in source["kephex"]["weights"] for source in stored(connection, index.name).values())
    assert having(index, "Lorries") == having(index, "wagon") == {"lorry", "truck"}
    assert having(index, "come what may") == {"lorry"}
    assert "wagon" in run("facets", "--size", "200").out
    assert "wagon" not in run("facets", "--size", "200", block="trucks").out

    refused = run("index", second, block="gravel")
    assert (refused.status, "kephex rebuild" in refused.err) == (2, True)
    assert run("rebuild", block="").status == 0
    index.reload()
    assert (counts(index)["wagon"], having(index, "gearbox")) == (2, {"lorry", "truck"})


def test_an_enriched_index_follows_its_lists_and_its_acronyms(index, connection):
    for record in RECORDS:
        connection.request("PUT", path(index.name, "_doc", record["id"]), {"text": record["text"]}, {"refresh": True})
    index.enrich(settings=Settings(vocabulary=Vocabulary(synonyms=[["truck", "lorry"]])))
    assert (counts(index)["truck"], having(index, "SVM")) == (2, MACHINES)
    index.enrich(settings=Settings(vocabulary=Vocabulary(block=["SVM"], synonyms=[["Trucks", "lorry"]])))
    assert (counts(index).get("Trucks"), having(index, "SVM") | having(index, "support vector machine")) == (2, set())
