import random
import re
from pathlib import Path
from typing import get_args

import pytest

from kephex_es import Settings, Vocabulary, extract
from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, count
from kephex_es.documents import Document
from kephex_es.languages import identity
from kephex_es.ranking import WEAK, rank
from support.indices import ARTICLES

every_method = pytest.mark.parametrize("method", get_args(Settings.__annotations__["method"]))

TEXT = (
    "Wind turbines feed the power grid. A wind turbine stands on a steel tower, and each wind-turbine has a gearbox. "
    "The lorries that bring the steel towers are slow. A heavy goods vehicle takes the blades, and a truck takes the "
    "gearbox. Whether to be or not to be offshore is a question of input/output ratios and of the state of the art."
)


def found(text=TEXT, method="blend", top=10, **lists):
    vocabulary = Vocabulary(**lists)
    return extract(text, method=method, language="en", top=top, vocabulary=vocabulary, positions=True, explain=True)


def phrases(*arguments, **options):
    return [own.phrase for own in found(*arguments, **options)]


def keys(*arguments, **options):
    return [identity(phrase, "en") for phrase in phrases(*arguments, **options)]


def quoted(text, keyphrase):
    return [text[place.start : place.end] for place in keyphrase.positions]


@every_method
def test_blocked_phrases_give_their_places_to_the_next(method):
    before = phrases(ARTICLES[0]["text"], method=method, top=4)
    after = keys(ARTICLES[0]["text"], method=method, top=4, block=[before[0].upper(), before[2].replace(" ", "-")])
    assert len(after) == 4
    assert {identity(before[0], "en"), identity(before[2], "en")}.isdisjoint(after)
    assert identity(before[1], "en") in after


@every_method
@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("To Be or Not to Be", "to be or not to be"),
        ("state-of-the-art", "state of the art"),
        ("input/output ratio", "input/output ratios"),
        ("bring", "bring"),
        ("question", "question"),
        ("the lorries that bring the steel towers are slow. A heavy goods", None),
        (sentence := "a heavy goods vehicle takes the blades, and a truck takes the gearbox", "A" + sentence[1:]),
    ],
)
def test_a_kept_phrase_is_returned_whatever_its_shape(method, listed, written):
    kept = [own for own in found(method=method, top=3, keep=[listed]) if quoted(TEXT, own) == [written]]
    assert len(phrases(method=method, top=3, keep=[listed])) == 3
    if written:
        [own] = kept
        assert own.score >= WEAK
        assert own.reasons.occurrences == 1
    else:  # no phrase runs from one sentence into the next
        assert phrases(method=method, top=3, keep=[listed]) == phrases(method=method, top=3)


@every_method
def test_keeping_what_is_there_already_or_absent_changes_nothing(method):
    plain = found(method=method)
    assert found(method=method, keep=[plain[0].phrase, "solar panel", "wind farm"]) == plain


def test_kept_phrases_may_outnumber_top_and_blocking_wins():
    kept = keys(top=2, keep=["blade", "truck", "slow", "gearbox"], block=["Gearboxes"])
    assert sorted(kept) == ["blade", "slow", "truck"]


def test_a_text_with_no_candidate_still_has_its_kept_phrase():
    assert phrases("To be or not to be", keep=["not to be"]) == ["not to be"]


def test_a_phrase_that_reads_as_code_is_reported_and_keeps_nothing_else(caplog):
    assert phrases(top=1, keep=["my_own gearbox"]) == phrases(top=1)
    assert "cannot be kept: 'my_own gearbox'" in caplog.text


@every_method
def test_synonyms_are_one_entry_with_all_their_positions(method):
    group = ["Road haulage", "lorry", "trucks", "heavy goods vehicle", "vehicle"]
    results = found(method=method, top=50, synonyms=[group])
    [entry] = [own for own in results if identity(own.phrase, "en") in {identity(phrase, "en") for phrase in group}]
    assert entry.phrase == "Road haulage"
    assert quoted(TEXT, entry) == ["lorries", "heavy goods vehicle", "truck"]
    assert entry.reasons.occurrences == 3


@every_method
def test_what_is_said_of_a_synonym_holds_for_its_group(method):
    synonyms = [["wagon", "lorry", "truck"]]
    assert "wagon" in keys(method=method, top=1, synonyms=synonyms, keep=["wagon"])
    assert {"wagon", "lorry", "truck"}.isdisjoint(keys(method=method, top=50, synonyms=synonyms, block=["truck"]))


@every_method
def test_random_lists_hold_in_any_batching(method):
    chance = random.Random(7)
    documents = [Document(own["id"], own["title"], own["text"]) for own in ARTICLES[:30]]
    plain = Settings(method, "en")
    corpus = Corpus(count(analyse(documents, plain)), plain)
    pool = sorted(set(rank(analyse(documents, plain), corpus, plain, 10).identities))
    chance.shuffle(pool)
    groups = [pool[start : start + 3] for start in range(40, 70, 3)]
    settings = Settings(method, "en", Vocabulary(pool[:20], [*pool[20:40], "of the"], groups))

    def lists(part):
        ranked = rank(analyse(part, settings), corpus, settings, 10)
        entries = list(zip(ranked.identities, ranked.phrases, ranked.scores.round(4).tolist(), strict=True))
        return {own.id: entries[ranked.offsets[at] : ranked.offsets[at + 1]] for at, own in enumerate(part)}

    whole = lists(documents)
    for document in documents:
        identities, _, scores = zip(*whole[document.id], strict=True)
        assert len(set(identities)) == len(identities) == 10
        assert list(scores) == sorted(scores, reverse=True)
        assert set(identities).isdisjoint([*pool[:20], *(other for group in groups for other in group[1:])])
        assert ("of the" in identities) == (" of the " in f" {document.title} . {document.text}".lower())
    chance.shuffle(documents)
    assert lists(documents[:1]) | lists(documents[1:12]) | lists(documents[12:]) == whole


def test_each_document_of_a_mixed_collection_meets_the_lists_in_its_own_language():
    texts = [
        "Les réseaux de neurones sont utiles quand même, et l'énergie éolienne est chère dans les pays du nord.",
        "Neural networks are useful for the forecast of wind, and the operators of the grid rely on them.",
        "Die neuronalen Netze sind nützlich, und die Betreiber des Stromnetzes verlassen sich auf die Vorhersage.",
    ]
    synonyms = [["ANN", "réseau de neurones", "neural network", "neuronales Netz"]]
    vocabulary = Vocabulary(block=["énergies éoliennes"], keep=["quand même", "rely on"], synonyms=synonyms)
    french, english, german = ({own.phrase for own in one.keyphrases} for one in extract(texts, vocabulary=vocabulary))
    assert french >= {"ANN", "quand même"}
    assert english >= {"ANN", "rely on"}
    assert "ANN" in german
    assert "énergie éolienne" not in french


def test_the_manual(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/vocabulary.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    for name, content in re.findall(r"```text\n# (\w+).txt\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(content, "utf-8")
    assert Vocabulary().with_files(keep=tmp_path / "keep", synonyms=tmp_path / "synonyms") == Vocabulary(
        keep=["net zero", "state of the art", "Washington, D.C."],
        synonyms=[["truck", "lorry", "heavy goods vehicle"], ["car", "automobile", "motor car"]],
    )
