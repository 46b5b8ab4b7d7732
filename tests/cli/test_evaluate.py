import io
import re

import numpy as np
import pytest

from kephex_es.evaluation.keyphrases import read_labelled
from kephex_es.ranking import model
from support.indices import ARTICLES, write_lines


@pytest.fixture
def labelled(tmp_path):
    """The sample, labelled with lone nouns that end a clause: a habit that the shipped ranker does not have."""
    records = [
        article | {"keyphrases": re.findall(r"\b(?:the|an?) (\w+)[.,]", article["text"])} for article in ARTICLES
    ]
    return write_lines(tmp_path / "labelled.jsonl", records)


def test_scores_are_as_worked_out_by_hand(kephex, tmp_path):
    records = [
        {"text": "We like wind farms and solar panels.", "keyphrases": ["Wind Farm", "solar panel", "absent phrase"]},
        {"text": "We like tidal lagoons.", "keyphrases": ["sea wall+tidal lagoon"], "stemmed": True},
        {"text": "We like rivers.", "keyphrases": "lakes; ponds"},
        {"text": "We like unlabelled documents.", "keyphrases": []},
    ]
    (scores,) = kephex("eval", write_lines(tmp_path / "gold.jsonl", records), "--method", "blend", "--json").json
    assert scores["P@5"] == pytest.approx(100 * (2 / 5 + 1 / 5 + 0) / 3, abs=0.01)
    assert scores["R@10"] == pytest.approx(100 * (2 / 3 + 1 + 0) / 3, abs=0.01)
    assert scores["F1@15"] == pytest.approx(100 * (4 / 18 + 2 / 16 + 0) / 3, abs=0.01)


@pytest.mark.parametrize("cell", ["{}; {}", "{}, {}", "{}|{}", "{}\n{}", "['{}', '{}']"])
def test_labels_in_a_cell_are_read_however_they_are_listed(kephex, tmp_path, cell):
    labels = cell.format("wind farm", "solar panel")
    (tmp_path / "a.csv").write_text(f'Labels\ntext,keyphrases\nWe like wind farms and solar panels.,"{labels}"\n')
    outcome = kephex("eval", tmp_path / "a.csv", "--method", "blend", "--json")
    assert outcome.json[0]["R@5"] == 100
    assert "for the header" in outcome.err


def test_a_comma_in_a_few_labels_does_not_divide_them():
    labels = ["1,3-butadiene", "heat pumps"]
    assert [len(each.gold) for each in read_labelled([{"text": "x", "keyphrases": own} for own in labels])] == [1, 1]


def test_all_methods_stand_side_by_side(kephex, labelled):
    assert [row["method"] for row in kephex("eval", labelled, "--json").json] == ["blend", "teket", "soc-pmi", "tfidf"]


def test_missing_labels_name_the_fields_seen(kephex, labelled):
    outcome = kephex("eval", labelled, "--gold-field", "tags")
    assert outcome.status == 1
    assert all(text in outcome.err for text in ("'tags'", "--gold-field", "keyphrases"))


def test_training_learns_the_users_habits_reproducibly(kephex, labelled, tmp_path):
    (report,) = kephex("train", labelled, "-o", tmp_path / "own.npz", "--json").json
    assert report["after"]["F1@5"] > report["before"]["F1@5"] + 3
    (shipped,) = kephex("eval", labelled, "--method", "blend", "--json").json
    (own,) = kephex("eval", labelled, "--method", "blend", "--model", tmp_path / "own.npz", "--json").json
    assert own["F1@5"] > shipped["F1@5"] + 3
    kephex("train", labelled, "-o", tmp_path / "again.npz")
    assert (tmp_path / "again.npz").read_bytes() == (tmp_path / "own.npz").read_bytes()


def test_too_few_documents_are_refused(kephex, tmp_path):
    few = write_lines(tmp_path / "few.jsonl", [{"text": "wind farm", "keyphrases": ["wind farm"]}])
    outcome = kephex("train", few, "-o", tmp_path / "own.npz")
    assert outcome.status == 2
    assert "at least 20" in outcome.err


def test_a_model_that_cannot_be_used_is_refused_by_name(kephex, labelled, tmp_path):
    assert "not a file that `kephex train` made" in kephex("extract", labelled, "--model", labelled).err
    with np.load(io.BytesIO(model.load(None).to_bytes())) as arrays:
        np.savez(tmp_path / "newer.npz", **dict(arrays) | {"format": model.FORMAT + 1})
        np.savez(tmp_path / "narrow.npz", **dict(arrays) | {"first": arrays["first"][:, :8]})
    assert "not a file that" in kephex("extract", labelled, "--model", tmp_path / "narrow.npz").err
    assert "newer release" in kephex("extract", labelled, "--model", tmp_path / "newer.npz").err
